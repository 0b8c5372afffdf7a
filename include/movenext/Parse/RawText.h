// A quick look at a file with Clang's lexer alone, which sees both sides of every `#if`.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace movenext {

struct RawToken {
  llvm::StringRef Text;
  bool StartsDirective, IsInDirective;
};

/// Each string here is a part of the text that was given.
struct RawText {
  /// A null byte must follow the text.
  explicit RawText(llvm::StringRef Text);

  std::vector<RawToken> Tokens;
  std::vector<llvm::StringRef> Comments;
  /// From the `#` up to the line break that ends it.
  std::vector<llvm::StringRef> Directives;

  struct Include {
    llvm::StringRef Name;
    bool IsQuoted;
  };
  /// The files that `#include` and `__has_include` name without the help of a macro.
  std::vector<Include> includes() const;
};

} // namespace movenext
