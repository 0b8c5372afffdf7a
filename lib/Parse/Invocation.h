// How the tool runs Clang.
#pragma once

#include "Clang.h"
#include "movenext/Parse/ClangCall.h"

#include "clang/Frontend/CompilerInstance.h"

namespace movenext {

/// Reads a `clang++` command line. Returns null after printing the errors.
std::unique_ptr<clang::CompilerInvocation> makeInvocation(llvm::ArrayRef<std::string> CommandLine,
                                                          llvm::raw_ostream &Errors = llvm::errs());

/// A compiler for one run, with its own copy of the options, and the call's text. It gives no
/// warnings and no depfile.
std::unique_ptr<clang::CompilerInstance> makeCompiler(const clang::CompilerInvocation &Options,
                                                      const ClangCall &Call,
                                                      clang::DiagnosticConsumer &Diagnostics);

/// Parses the compiler's input, and returns whether it had no error. The consumer is made once
/// there is a preprocessor.
bool runCompiler(clang::CompilerInstance &Compiler, const CompilerView &View,
                 llvm::function_ref<std::unique_ptr<clang::ASTConsumer>()> MakeConsumer);

} // namespace movenext
