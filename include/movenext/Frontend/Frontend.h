// Runs Clang over one file, and builds the tree of each async function in it.
#pragma once

#include "movenext/Checks/Options.h"
#include "movenext/IR/Function.h"
#include "movenext/Parse/ClangCall.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <memory>
#include <string>
#include <vector>

namespace movenext {

struct ParseRequest {
  std::string Input;
  ClangCall CommandLine;
  CheckOptions Warnings = {};
  /// Fills `Function::Flow`, which lowering does not need.
  bool FindsFlow = false;
  /// Some other file of the program calls `async_backtrace`.
  bool UsesBacktraces = false;
  /// Asked if Clang has refused only code that the lowering does not depend on: whether the user's
  /// compiler accepts the output. If it does, Clang's errors do not count.
  std::function<bool(const ir::Unit &)> CompilerAccepts = nullptr;
};

/// Parses the input and calls `Lower` on it. Diagnostics go to stderr in Clang's form, including
/// the errors that `Lower` leaves in the functions. A function in which an error was found earlier
/// has no body. Returns null if there was any error.
std::unique_ptr<ir::Unit> parse(const ParseRequest &Request,
                                llvm::function_ref<void(ir::Unit &)> Lower);

} // namespace movenext
