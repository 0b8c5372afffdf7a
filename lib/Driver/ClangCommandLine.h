#pragma once

#include "Toolchain.h"

namespace movenext::driver {

/// The directory that holds `movenext/async.hpp`, found from the place of this program.
std::string runtimeIncludeDirectory();

/// A call in which Clang reads `Input` as the user's compiler would.
llvm::Expected<ClangCall> clangCommandLine(llvm::StringRef Input, const CompileCommand &Compile,
                                           const Toolchain &Theirs);

} // namespace movenext::driver
