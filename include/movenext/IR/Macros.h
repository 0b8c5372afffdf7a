// The tool's expansion of a macro may hold words that only Clang knows. So where nothing but the
// arguments has changed, the output has the invocation, and leaves it to the user's compiler:
//
//   _mm_srli_si128(lanes, 4)      _mm_srli_si128(self->lanes, 4)
#pragma once

#include "movenext/IR/Text.h"

#include <optional>

namespace movenext::ir {

struct MatchedCall {
  llvm::StringRef Name;
  /// In the order of the parameters.
  std::vector<Text> Arguments;
  /// How many pieces it stands for.
  size_t Count = 0;
};

/// The longest invocation that expands to the first of the pieces, in which names are resolved.
std::optional<MatchedCall> matchMacroCall(const Source &File, llvm::ArrayRef<Piece> Pieces);

} // namespace movenext::ir
