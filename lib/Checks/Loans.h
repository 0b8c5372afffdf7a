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
  /// Where the borrower uses it. Null if it does not, or its definition is out of sight.
  const clang::Expr *Use;
  /// False if the function that runs may be another, or is out of sight.
  bool IsCertain;
  /// The borrower does not start until it is awaited.
  bool IsCold;
  /// The borrower is not seen to use the object, whose destructor says that it matters whether it
  /// is alive.
  bool IsIdle = false;

  /// Adds a note that shows the use.
  void explain(Finding &To) const;
};

/// A place where a task leaves its full expression, running or ready to run.
struct Handover {
  enum Kind : unsigned char { Returned, Stored, Dropped } Kind;
  const clang::Expr *Task;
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
  /// The same without the loans of any tasks that the call is given.
  llvm::SmallVector<Loan, 1> madeBy(const Body &In, const clang::CallExpr &Call, bool IsStarted);
  /// The functions in sight that a call runs: its callee, or the lambdas that the runtime is given.
  llvm::SmallVector<const Body *, 1> calleesOf(const clang::CallExpr &Call);
  /// Restates a loan of something that `Callee` borrows, in the terms of its caller.
  llvm::SmallVector<Loan, 1> passedTo(const Body &In, const clang::CallExpr &Call,
                                      const Body &Callee, const Loan &Inner);
  /// The handovers of those tasks that have borrowed something.
  llvm::ArrayRef<Handover> handovers(const Body &In);

private:
  class Collector;
  /// A thing that a function borrows, as a `Referent` names it, and a use that may come after its
  /// caller has gone on. That is null for an idle loan.
  struct LateUse {
    const clang::ValueDecl *Var;
    Slot Via;
    const clang::Expr *Use;
  };
  using LateUses = llvm::SmallVector<LateUse, 2>;

  /// Keeps one use of each thing, and prefers one that is not idle.
  static void note(LateUses &To, LateUse Added);

  /// If the function `StartsLater`, every use is late.
  const LateUses &lateUses(const Body &Function, bool StartsLater);
  void addOwnLateUses(const Body &Function, bool StartsLater, LateUses &To);
  static void addIdleLoans(const Body &Function, LateUses &To);

  Program &P;
  std::map<std::pair<const Body *, bool>, LateUses> Summaries;
  std::map<const Body *, std::vector<Handover>> Handovers;
};

} // namespace movenext
