// A quick look at a file, without a preprocessor.
#pragma once

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace movenext::driver {

struct RawToken {
  llvm::StringRef Text;
  bool StartsLine;
  bool IsInDirective;
};

/// The tokens on both sides of every `#if`, as parts of `Text`, which a null byte must follow.
std::vector<RawToken> rawTokens(llvm::StringRef Text);

} // namespace movenext::driver
