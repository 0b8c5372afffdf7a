// What the user's compiler says of itself. Its answers are kept in the user's cache directory.
#pragma once

#include "CompileCommand.h"

#include "movenext/Parse/ClangCall.h"

namespace movenext::driver {

struct Toolchain {
  /// Flags that give Clang the compiler's target and standard, unless later ones say otherwise.
  std::vector<std::string> Defaults;
  /// Flags that replace Clang's own search for the system's headers.
  std::vector<std::string> IncludePath;
  CompilerView View;
  /// The flag that the compiler itself needs, if its default standard is too old.
  std::optional<std::string> MissingStandard;
  /// If not, it has refused the flags or could not be run, and Clang keeps its own macros.
  bool AcceptsFlags = false;
};

/// Holds Clang's builtin headers: in the install tree if that has them, or else in LLVM's.
std::string clangResourceDirectory();

Toolchain askCompiler(const CompileCommand &Compile);

} // namespace movenext::driver
