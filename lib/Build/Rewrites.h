#pragma once

#include "movenext/IR/Function.h"

#include <functional>
#include <map>
#include <optional>

namespace movenext {

/// Turns token ranges into text, applying what the frontend has learned about single tokens: which
/// name a variable, which stand for `this`, where a lambda starts.
class Rewrites {
public:
  struct Edit {
    ir::Text Before, After;
    std::optional<ir::Text> Instead;
    /// `Instead` also replaces the tokens up to this one.
    ir::TokenIndex Last = ir::NoToken;
  };

  /// The edits of an enclosing async function apply wherever this one has none of its own.
  explicit Rewrites(const Rewrites *Outer = nullptr) : Outer(Outer) {}

  Edit &edit(ir::TokenIndex Index) { return Edits[Index]; }
  bool isEdited(ir::TokenIndex Index) const { return Edits.contains(Index); }
  void undo(ir::TokenIndex Index) { Edits.erase(Index); }
  void replace(ir::TokenRange Range, ir::Text With);

  /// A construct with a tree of its own. `Build` runs once, when the text is first asked for, and
  /// sees the tokens again, or the hole that was there before.
  void addHole(ir::TokenRange Range, std::function<ir::Text()> Build);
  /// Takes away the newest hole that starts at the token, if there is one.
  void removeHole(ir::TokenIndex First);

  /// The text of a range, with an Operand piece for each of `Operands`, numbered in their order.
  ir::Text text(ir::TokenRange Range, llvm::ArrayRef<ir::TokenRange> Operands = {});

private:
  struct Hole {
    ir::TokenIndex Last;
    std::function<ir::Text()> Build;
    std::optional<ir::Text> Built;
  };

  const Edit *find(ir::TokenIndex Index) const;
  /// Appends the text that starts at `Index`, and returns the last token that it stands for.
  ir::TokenIndex append(ir::TokenIndex Index, ir::TokenIndex Limit, ir::Text &Result);

  const Rewrites *Outer;
  llvm::DenseMap<ir::TokenIndex, Edit> Edits;
  std::map<ir::TokenIndex, std::vector<Hole>> Holes;
};

} // namespace movenext
