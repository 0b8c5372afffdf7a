#pragma once

#include "Toolchain.h"

namespace movenext::driver {

/// A call in which Clang reads `Input` as the user's compiler would.
llvm::Expected<ClangCall> clangCommandLine(llvm::StringRef Input, const CompileCommand &Compile,
                                           const Toolchain &Theirs);

} // namespace movenext::driver
