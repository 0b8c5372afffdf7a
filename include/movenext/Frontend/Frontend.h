// Runs Clang over one file, and builds the tree of each async function in it.
#pragma once

#include "movenext/IR/Function.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <memory>
#include <string>
#include <vector>

namespace movenext {

struct ParseRequest {
  std::string Input;
  /// A `clang++` command line for that file, starting with the program's name.
  std::vector<std::string> CommandLine;
  /// Fills `Function::Flow`, which lowering does not need.
  bool FindsFlow = false;
};

/// Parses the input and calls `Lower` on it. Diagnostics go to stderr in Clang's form, including
/// the errors that `Lower` leaves in the functions. Returns null if there was any error.
std::unique_ptr<ir::Unit> parse(const ParseRequest &Request,
                                llvm::function_ref<void(ir::Unit &)> Lower);

} // namespace movenext
