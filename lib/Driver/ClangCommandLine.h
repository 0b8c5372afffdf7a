#pragma once

#include "CompileCommand.h"

namespace movenext::driver {

/// The standard, unless the user's flags name another.
inline constexpr llvm::StringLiteral DefaultStandard = "-std=gnu++17";

/// The directory that holds `movenext/async.hpp`, found from the place of this program.
std::string runtimeIncludeDirectory();

/// A command line on which Clang reads `Input` as the user's compiler would.
llvm::Expected<std::vector<std::string>> clangCommandLine(llvm::StringRef Input,
                                                          const CompileCommand &Compile);

} // namespace movenext::driver
