#pragma once

#include "Clang.h"
#include "movenext/IR/Function.h"

namespace movenext {

/// Watches the pragmas of a parse for those that bear on the lowering, however they are written.
class PragmaWatcher {
public:
  PragmaWatcher(const clang::Preprocessor &PP, ir::Unit &Output) : PP(PP), Output(Output) {}

  /// Call when the preprocessor has read the word `pragma`, or a whole `_Pragma(...)`.
  void enter(clang::SourceLocation Start);
  /// Call for text that an `#if` leaves out, and that GCC may not.
  void skip(clang::SourceRange Range);
  /// Whether a class that started here might be packed.
  bool isPacking() const { return PushedPacks || IsPackSet; }

private:
  const clang::Preprocessor &PP;
  ir::Unit &Output;
  unsigned PushedPacks = 0;
  bool IsPackSet = false;
};

} // namespace movenext
