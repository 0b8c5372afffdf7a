// What a task borrows, and where tasks go when they are not awaited on the spot.
#pragma once

#include "Referents.h"

namespace movenext {

class Program;
struct Finding;

/// An object that a task may use after the call that started it has returned.
struct Loan {
  Referent What;
  clang::SourceRange Argument;
  const clang::FunctionDecl *Borrower;
  /// Where the borrower uses it. Null if the borrower's definition is out of sight.
  const clang::Expr *Use;
  /// False if the function that runs may be another, or is out of sight.
  bool IsCertain;
  /// The borrower does not start until it is awaited.
  bool IsCold;

  /// Adds a note that shows the use.
  void explain(Finding &To) const;
};

/// A place where a task leaves its full expression, running or ready to run.
struct Handover {
  enum Kind : unsigned char { Returned, Stored, Detached, Discarded } Kind;
  const clang::Expr *Task;
  /// The expression that ends the handover.
  const clang::Expr *Last;
  /// The variable or member that a Stored task goes into, if that is known.
  const clang::ValueDecl *Holder;
  llvm::SmallVector<Loan, 1> Loans;
};

class Loans {
public:
  explicit Loans(Program &P) : P(P) {}

  /// What the task that the expression makes has borrowed. `IsStarted` says that a cold task is
  /// started at once, as it is by an await.
  llvm::SmallVector<Loan, 1> of(const Body &In, const clang::Expr &Task, bool IsStarted);
  /// The handovers of those tasks that have borrowed something.
  llvm::ArrayRef<Handover> handovers(const Body &In);

private:
  class Collector;
  /// For each thing that a function borrows, as `Referent::Var` names it, a use that may come after
  /// its caller has gone on.
  using LateUses = llvm::MapVector<const clang::ValueDecl *, const clang::Expr *>;

  /// If the function `StartsLater`, every use is late.
  const LateUses &lateUses(const Body &Function, bool StartsLater);
  void addOwnLateUses(const Body &Function, bool StartsLater, LateUses &To);

  Program &P;
  std::map<std::pair<const Body *, bool>, LateUses> Summaries;
  std::map<const Body *, std::vector<Handover>> Handovers;
};

} // namespace movenext
