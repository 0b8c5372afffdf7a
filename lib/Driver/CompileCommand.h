#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace movenext::driver {

/// How the user's own compiler would be called for a file.
struct CompileCommand {
  /// Empty if unknown.
  std::string Compiler;
  std::vector<std::string> Flags;
  /// Where relative paths among the flags start. Empty for the current directory.
  std::string Directory;
};

/// Looks in the compilation database. A file with no entry, as a header is, borrows the nearest.
llvm::Expected<CompileCommand> findCompileCommand(llvm::StringRef BuildDirectory,
                                                  llvm::StringRef File);

} // namespace movenext::driver
