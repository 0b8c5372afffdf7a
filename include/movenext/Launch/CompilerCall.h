// A command line for GCC or Clang, taken apart.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace movenext::driver {

/// An input file, or a flag together with its value.
struct Argument {
  /// Empty for an input. A flag that is not known to take a value is all name.
  std::string Name;
  std::string Value;
  /// As they were given.
  std::vector<std::string> Words;

  bool isInput() const { return Name.empty(); }
  bool is(std::initializer_list<llvm::StringRef> Names) const {
    return llvm::is_contained(Names, llvm::StringRef(Name));
  }
  bool startsWith(std::initializer_list<llvm::StringRef> Prefixes) const;
};

/// What `-Wp,`, `-Xpreprocessor` and `-Xclang` pass on counts as a flag of its own, if it is one of
/// the preprocessor's.
std::vector<Argument> parseArguments(llvm::ArrayRef<std::string> Words);
std::vector<std::string> wordsOf(llvm::ArrayRef<Argument> Arguments);

/// Replaces each `@file` with the words in it.
llvm::Expected<std::vector<std::string>> expandResponseFiles(llvm::ArrayRef<std::string> Words);

/// How many of the words, as in `ccache g++ a.cpp`, call the compiler. It is the last of those.
size_t countProgramWords(llvm::ArrayRef<std::string> Words);

/// Any other file may be included somewhere, and is taken for a header.
bool isSourceFile(llvm::StringRef Path);

} // namespace movenext::driver
