// Paths, and the reading and writing of whole files. Errors name the file.
#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace movenext::driver {

/// An absolute name stays as it is.
std::string joinPath(llvm::StringRef Directory, llvm::StringRef Name);
std::string absolutePath(llvm::StringRef Path);
/// The same file, named without `..`. Build tools drop each `..` together with the name before it,
/// which goes wrong after a symbolic link.
std::string resolveDotDots(llvm::StringRef Path);
/// Whether two paths name one file, which need not exist yet.
bool isSameFile(llvm::StringRef First, llvm::StringRef Second);

llvm::Error checkReadable(llvm::StringRef Path);
llvm::Expected<std::string> readFile(llvm::StringRef Path);

/// Replaces a file atomically. `-` is the standard output.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Text);
/// The same, but a file that holds this text already is left alone, and keeps its time stamp.
llvm::Error updateFile(llvm::StringRef Path, llvm::StringRef Text);

} // namespace movenext::driver
