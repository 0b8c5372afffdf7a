#pragma once

#include "movenext/IR/Function.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace movenext {

/// Numbers a function's statements in the order they are written, so that "before" and "between"
/// are comparisons.
class Positions {
public:
  struct Span {
    unsigned First = 0, Last = 0; ///< The statement itself, and its last descendant.
    bool Resumes = false;         ///< A `switch (state)` jumps into it.
    bool HasLabel = false, HasCase = false;

    bool isJumpedInto() const { return HasLabel || HasCase; }
  };

  explicit Positions(const ir::Stmt &Body) { number(Body); }

  Span of(const ir::Stmt &Statement) const { return Spans.lookup(&Statement); }
  /// The last statement that mentions the variable, or ends it.
  unsigned lastUse(const ir::Variable &Var) const { return LastUses.lookup(&Var); }
  bool hasEnd(const ir::Variable &Var) const { return Ended.contains(&Var); }

private:
  Span number(const ir::Stmt &Statement);
  void noteUse(const ir::Variable &Var, unsigned Position);

  unsigned Next = 0;
  llvm::DenseMap<const ir::Stmt *, Span> Spans;
  llvm::DenseMap<const ir::Variable *, unsigned> LastUses;
  llvm::DenseSet<const ir::Variable *> Ended;
};

} // namespace movenext
