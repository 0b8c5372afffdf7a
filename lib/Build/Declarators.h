// Where the parts of a declaration are written. Clang's TypeLoc gives the declarator, and only what
// the AST has no place for, attributes and the sign of the initialiser, is found among the tokens.
#pragma once

#include "Analysis/Definition.h"

namespace movenext {

/// One variable of a declaration: `static const int  *names[2]  = {}`.
struct WrittenVariable {
  const clang::VarDecl *Var;
  ir::TokenRange Specifiers, Declarator, Init;
  /// With any parentheses that hold nothing else. For a structured binding, all its brackets.
  ir::TokenRange Name;
  ir::InitStyle Style = ir::InitStyle::None;
  /// The `]` of an array whose bound is left to its initialiser.
  ir::TokenIndex OpenBound = ir::NoToken;
};

/// `Range` is the whole declaration, and `Previous` the variable before this one in it.
WrittenVariable locateVariable(const Definition &Function, const clang::VarDecl &Var,
                               ir::TokenRange Range, const WrittenVariable *Previous = nullptr);

/// The last token of the attribute or `alignas` that starts here, or NoToken if none does.
ir::TokenIndex endOfAttribute(const ir::Source &Source, ir::TokenIndex First);

} // namespace movenext
