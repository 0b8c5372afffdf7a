// Running other programs. Their arguments never pass through a shell.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>

namespace movenext::driver {

/// Runs a program, and returns its exit status. `Output` names a file for its stdout.
llvm::Expected<int> execute(llvm::ArrayRef<std::string> Words,
                            std::optional<llvm::StringRef> Output = std::nullopt);

/// All that a program prints in English, given `Input`, or nothing if it fails. The variables that
/// are `Hidden` are left out of its environment.
std::optional<std::string> outputOf(llvm::ArrayRef<std::string> Words, llvm::StringRef Input,
                                    llvm::ArrayRef<llvm::StringRef> Hidden = {});

} // namespace movenext::driver
