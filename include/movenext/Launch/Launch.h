// The part of `movenext compile` that needs no Clang: it finds the calls that can go straight to
// the compiler.
#pragma once

#include "movenext/Launch/CompilerCall.h"

namespace movenext::driver {

/// How many of the words after `compile` are the tool's own options. The compiler follows.
size_t countOwnOptions(llvm::ArrayRef<std::string> Words);

std::string programPath();
/// The directory above this program's.
std::string installPrefix();
/// The directory that holds `movenext/async.hpp`.
std::string runtimeIncludeDirectory();

struct Launch {
  /// Takes the compiler's whole command line, which must not be empty.
  explicit Launch(llvm::ArrayRef<std::string> Words);

  std::vector<std::string> Program;
  std::vector<Argument> Arguments;
  /// The indices of the sources that may have an async function, or include one.
  std::vector<size_t> Suspects;
  /// What to run if none turns out to.
  std::vector<std::string> PassThrough;

  bool has(std::initializer_list<llvm::StringRef> Names) const;
};

/// Replaces this process with the program. Returns the exit status after printing why it could not.
int replaceProcess(llvm::ArrayRef<std::string> Words);

} // namespace movenext::driver
