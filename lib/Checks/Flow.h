#pragma once

#include "Parse/Clang.h"

namespace clang {
class CFG;
class CFGBlock;
} // namespace clang

namespace movenext {

/// The order in which a function's expressions may run. Clang's graph takes a `[[finally]]` block
/// for a plain one, which a jump or an exception passes by.
class Flow {
public:
  /// How a path goes on at a branch: not at all, every way, or the way that a value selects.
  struct Turn {
    bool Continues = true;
    std::optional<int64_t> Value = {};
  };
  using Chooser = llvm::function_ref<Turn(const clang::Stmt &Branch, const clang::Expr &Condition)>;

  /// With `FollowsExceptions`, each call that may throw leads to the handlers around it too.
  Flow(const clang::FunctionDecl &Function, const clang::Stmt &Root, bool FollowsExceptions);
  ~Flow();

  /// Visits, once each, what may run after one of `Starts`, of which null is the function's entry.
  /// A path ends where `Visit` returns false. Returns whether any path leaves the function. A
  /// function that has no graph, as some templates do not, has no paths.
  bool walk(llvm::ArrayRef<const clang::Stmt *> Starts,
            llvm::function_ref<bool(const clang::Stmt &)> Visit, Chooser Choose = {}) const;

private:
  using Position = std::pair<const clang::CFGBlock *, unsigned>;

  std::unique_ptr<clang::CFG> Graph;
  llvm::DenseMap<const clang::Stmt *, Position> Positions;
};

} // namespace movenext
