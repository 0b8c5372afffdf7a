// Which code can let a running task finish, other than by using the task itself.
#pragma once

#include "Body.h"

namespace movenext {

class Program;

class Waiting {
public:
  explicit Waiting(Program &P) : P(P) {}

  /// Whether the node may wait for, or drive, work that it did not start. An await can do so only
  /// through some variable.
  bool mayWait(const Body &In, const clang::Stmt &Node);
  /// Whether that, or mere time, may let other work get on during the node.
  bool takesTime(const Body &In, const clang::Stmt &Node);
  /// Whether destroying an object of the type may wait for other work, or stop it.
  bool endMayWait(clang::QualType Type);
  /// Whether the call can be seen to return before its task has finished.
  bool pauses(const clang::CallExpr &Call);

private:
  using Answers = llvm::DenseMap<const void *, bool>;

  bool anyNode(const Body &Function, Answers &Known,
               llvm::function_ref<bool(const clang::Stmt &)> Test);
  bool destructorMayWait(const clang::CXXRecordDecl &Class);

  Program &P;
  Answers Waiters, Sleepers, Pausers, Endings;
};

/// What a task shares with the function that started it, and could tell its end through: a
/// `task_source`, a flag, a token's source, or an object that has one.
class Signals {
public:
  /// `Borrower` is the function that `Start` calls, if that is in sight.
  Signals(const Body &In, const clang::Expr &Start, const Body *Borrower);

  /// Whether the node, or a part of it, names one.
  bool appearIn(const clang::Stmt &Node) const;
  /// Whether the node reads anything shared, or an atomic, in the condition of a `while`.
  bool arePolledBy(const clang::Stmt &Node) const;

private:
  bool isSignal(const clang::Stmt *Node) const;
  void addRelatives();

  const Body &In;
  /// Null stands for `this`.
  llvm::SmallPtrSet<const clang::ValueDecl *, 8> Shared;
};

} // namespace movenext
