#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <string>

namespace movenext::driver {

/// A path as a compiler writes it in a depfile.
std::string quoteForMake(llvm::StringRef Path);

/// Writes a rule, for Make or Ninja, by which `Target` depends on `Input` and the files it read.
/// Each of those gets an empty rule, as from `-MP`, so that deleting one does not stop Make.
llvm::Error writeDepfile(llvm::StringRef Path, llvm::StringRef Target, llvm::StringRef Input,
                         llvm::ArrayRef<std::string> Dependencies);

} // namespace movenext::driver
