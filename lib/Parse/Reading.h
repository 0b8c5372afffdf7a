// One run of Clang over the input.
#pragma once

#include "Invocation.h"
#include "ParsedFile.h"

namespace movenext {

/// Skipping the function bodies in headers saves a third of the time, but hides the instantiations
/// that they ask for. So such a reading gives up if it meets an async template.
enum class HeaderBodies : unsigned char { Skipped, Read };

enum class Reading : unsigned char { Succeeded, Failed, GaveUp };

/// Call before the compiler runs.
void allowAsyncSyntax(clang::CompilerInstance &Compiler);

/// Fills the unit's source and dependencies, and calls `Use` while Clang's tree exists, unless it
/// has given up. `Use` returns false to give up too. The count of errors goes to `Summary`.
Reading readInput(const clang::CompilerInvocation &Options, const ClangCall &Call,
                  HeaderBodies Bodies, ir::Unit &Unit, clang::DiagnosticConsumer &Diagnostics,
                  llvm::raw_ostream &Summary, llvm::function_ref<bool(const ParsedFile &)> Use);

} // namespace movenext
