#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace movenext::driver {

/// The start of a Clang command line that has the target, the standard library and the system root
/// of `Compiler`. It has Clang's own if that compiler is unknown or cannot be run.
std::vector<std::string> clangImitating(llvm::StringRef Compiler);

} // namespace movenext::driver
