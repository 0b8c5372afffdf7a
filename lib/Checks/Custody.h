// Who can wait for a piece of running work, and how one expression changes that.
#pragma once

#include "Race.h"
#include "Waiting.h"

namespace movenext {

/// What waiting for a task says about the work that it stands for.
enum class Grip : unsigned char {
  Held,         ///< The work has ended.
  UntilTimeout, ///< It has, unless the task throws `timeout_error`.
  Lost,         ///< Nothing.
};

/// A path on which the work is still running when its loan ends, or when the function does.
struct Escape {
  /// What the function's own task then says about the work.
  Grip Left = Grip::Held;
  /// The `with_timeout`, `when_any` or `when_each` that stopped waiting for it, or null.
  const clang::CallExpr *GivenUpAt = nullptr;
  /// Nothing on the path could have let the work end, and nothing suggests that it cannot be taken.
  bool IsProved = true;
  /// The `return` that ends the path, or null.
  const clang::Stmt *Exit = nullptr;
  /// A variable that waits for the work when it is disposed of, but only after the loan has ended.
  const clang::ValueDecl *LateHolder = nullptr;
};

/// What all the trails of a file share.
struct TrailContext {
  Program &P;
  Waiting &Waits;
  /// How the function leaves running the task that it takes as that parameter, if it can.
  llvm::function_ref<std::optional<Escape>(const Body &, const clang::ParmVarDecl &)> Abandons;
};

/// Where the work is, at one point of a path.
struct Custody {
  const clang::ValueDecl *Holder = nullptr;
  /// A shared task, stream or container that the holder came from, and can wait for the work too.
  const clang::ValueDecl *Source = nullptr;
  Grip Hold = Grip::Held;
  const clang::CallExpr *GivenUpAt = nullptr;
  Race Lost;
  /// The work has not started.
  bool IsCold = false;
  /// The value has other tasks in it as well.
  bool IsAmongOthers = false;

  /// After the task's value is gone, while the work goes on.
  Custody dropped() const;
  auto key() const { return std::tuple(Holder, Source, Hold, Lost.Call, Lost.Winner, IsCold); }
};

/// Where an expression leaves a task.
struct Landing {
  enum Kind : unsigned char { RunsOn, Awaited, Returned } Kind;
  const clang::Stmt *At;
  Custody Now;
};

/// Follows a task's value outwards, until the expression stores, drops, returns or waits for it. A
/// race gives a landing for each possible winner, and a task that goes out of sight gives none.
/// With `NeedsProof`, nor does one that may not be the task that is meant.
llvm::SmallVector<Landing, 1> carryTask(const TrailContext &Context, const Body &In,
                                        const clang::Expr &Value, const Custody &Now,
                                        bool NeedsProof);

} // namespace movenext
