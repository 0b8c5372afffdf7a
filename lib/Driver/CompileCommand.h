#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace movenext::driver {

/// How the user's own compiler would be called for a file.
struct CompileCommand {
  /// Takes a whole command line.
  explicit CompileCommand(llvm::ArrayRef<std::string> Words, std::string Directory = {});

  /// The words that call the compiler, which may start with a launcher.
  std::vector<std::string> Program;
  std::vector<std::string> Flags;
  /// Where relative paths among the flags start. Empty for the current directory.
  std::string Directory;

  const std::string &compiler() const { return Program.back(); }
};

/// What $CXX holds, or else `c++`, followed by `Flags`.
CompileCommand defaultCompileCommand(llvm::ArrayRef<std::string> Flags);

/// Looks in the compilation database. A file with no entry, as a header is, borrows the nearest.
llvm::Expected<CompileCommand> findCompileCommand(llvm::StringRef BuildDirectory,
                                                  llvm::StringRef File);

} // namespace movenext::driver
