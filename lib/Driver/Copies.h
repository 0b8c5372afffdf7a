// Lowering a source together with its headers. No flag of GCC's puts one header in the place of
// another, so each file on the way to an async function is copied, with whole paths in its
// includes.
//
// The files are joined into one text, which is lowered as any source is. Each header thus has the
// macros and the instantiations that it has in this translation unit. Then the text is split again.
#pragma once

#include "movenext/Parse/Inclusions.h"

#include "llvm/Support/Error.h"

namespace movenext::driver {

struct Copy {
  std::string Original, Path, Text;
};

/// What a copy puts before a relative path: the whole of `Directory`, and `/./`.
std::string anchorOf(llvm::StringRef Directory);

/// `#include "x.h"` looks beside the including file first. This writes the whole path in each that
/// finds a file beside `Original`. Relative paths start at `Directory`.
llvm::Expected<std::string> anchorIncludes(const std::string &Text, llvm::StringRef Original,
                                           llvm::StringRef Directory);

/// The text of a file, with some lines before it that leave its own line numbers as they were.
std::string withPrelude(llvm::StringRef Prelude, llvm::StringRef Text, llvm::StringRef Path);

/// One text that means what the source does, with line markers around each header.
llvm::Expected<std::string> joinInclusions(const Inclusion &Source, llvm::StringRef Directory);

/// Takes what that text was lowered to. The source's copy, which is to be at `Path`, comes last. A
/// header's is in a folder of `HeaderDirectory` that is named for its text.
llvm::Expected<std::vector<Copy>> splitInclusions(const Inclusion &Source, llvm::StringRef Lowered,
                                                  llvm::StringRef Path,
                                                  llvm::StringRef HeaderDirectory);

/// Removes the copies of headers that earlier runs have left in the directory.
void removeOtherCopies(llvm::StringRef HeaderDirectory, llvm::ArrayRef<Copy> Kept);

/// Makes the folders too, and leaves a file alone that has its text already.
llvm::Error writeCopies(llvm::ArrayRef<Copy> Copies);

} // namespace movenext::driver
