// What surrounds the body: the stub, what it hands to the machine, and its companion.
#pragma once

#include "NameScan.h"

namespace movenext {

/// Returns the rewrites of the signature.
Rewrites buildSignature(FunctionContext &Context, const NameTable &Names);

/// Those of the function's attributes that say how its body is compiled.
ir::Text bodyAttributes(const Definition &Function);

/// The lines that the stub repeats of the body's preprocessor directives.
void buildDirectives(FunctionContext &Context);

/// The awaited calls of a function to itself, and which instantiation calls which.
struct Recursion {
  std::vector<ir::CallSite *> Calls;
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<const clang::FunctionDecl *>> Callees;
};

/// Says whether callers can fuse the function. `NamesItself` if its prologue asks for its name.
void buildCompanion(FunctionContext &Context, Rewrites &Signature, const Recursion &Own,
                    bool NamesItself);

/// Why callers cannot fuse the function, as far as its AST shows, or null.
const char *whyNotFusible(const clang::FunctionDecl &Definition);

/// Removes `async` from its attribute list, and the list too if that leaves it empty.
void removeAsyncAttribute(const ParsedFile &File, ir::TokenIndex Name, Rewrites &From);

/// Notes how the user's words for the variable's type end.
void describeTypeWords(const ir::Source &Source, ir::Variable &Var);

} // namespace movenext
