// Makes the body resumable. C++ allows no jump past an initialisation or into a `try`, so:
//
//   * a variable on the stack gets braces that close before the next await;
//   * a field with a destructor gets a guard on the stack, and a resume goes through that guard to
//     a further `switch`;
//   * a `try`, a handler, a branch of `if constexpr` and a loop with a pragma start with a
//     `switch` of their own.
//
// The inner switches test a copy of the state on the stack. A compiler knows its value on every way
// there, and so folds them all into the first.

#include "Positions.h"
#include "movenext/Passes/Passes.h"

#include "llvm/ADT/Twine.h"

namespace movenext {
using namespace ir;
namespace {

using Statements = std::vector<Stmt *>;
using Cases = std::vector<Stmt::Case>;

Stmt *about(Function &Fn, enum Stmt::Kind Kind, Variable &Var, TokenRange Where) {
  Stmt &Statement = Fn.addStmt(Kind, Where);
  Statement.Var = &Var;
  return &Statement;
}

/// Numbers the awaits and adds the guards.
class Guarding {
public:
  explicit Guarding(Function &Fn) : Fn(Fn) {}

  void visit(Stmt &Statement) {
    const bool IsTry = Statement.Kind == Stmt::Try;
    Witnesses += IsTry;
    Handlers += IsTry;
    if (Statement.Kind == Stmt::Block)
      visitBlock(Statement);
    else
      for (Stmt *Child : Statement.Children) visit(*Child);
    Witnesses -= IsTry;
    Handlers -= IsTry;
  }

private:
  Function &Fn;
  unsigned NextState = 0;
  /// The handlers and destructors in scope that could tell whether an exception is really thrown.
  unsigned Witnesses = 0;
  unsigned Handlers = 0; ///< Among them.

  static bool isGuarded(const Variable &Var) {
    return Var.IsField && Var.HasDestructor && !Var.Element;
  }

  /// The field that holds an object once this statement has run. An awaiter looks after itself
  /// until its await is over.
  static Variable *startsGuard(const Stmt &Statement) {
    if (!Statement.Var || !isGuarded(*Statement.Var)) return nullptr;
    const bool WaitsForAwait =
        Statement.Var->Role == Variable::Awaiter && !Statement.Var->BuiltFlag;
    return Statement.Kind == (WaitsForAwait ? Stmt::Await : Stmt::Declare) ? Statement.Var
                                                                           : nullptr;
  }

  void endScope(Variable &Var) const { Var.EndState = std::min(Var.EndState, NextState); }

  void visitBlock(Stmt &Block) {
    const unsigned Outer = Witnesses;
    Statements Out;
    Stmt *Guard = nullptr;
    for (Stmt *Child : Block.Children) {
      // The guard of a user's variable follows the temporaries of its initialiser.
      if (Guard && (Child->Kind != Stmt::End || Guard->Var->Role != Variable::Local))
        Out.push_back(std::exchange(Guard, nullptr));
      Out.push_back(Child);
      if (Child->Kind == Stmt::Declare) Child->Var->FirstState = NextState;
      if (Child->Kind == Stmt::End) endScope(*Child->Var);
      if (Child->Kind == Stmt::Await) {
        Child->State = Child->Var->FirstState = NextState++;
        // Taking the result ends this awaiter.
        if (!Child->Var->HasDestructor && Child->awaited().AwaitsTask) endScope(*Child->Var);
        Child->Name = Fn.privateName("resume" + llvm::Twine(Child->State));
        Child->HasWitness = Fn.HasExceptions && (Witnesses > 0 || !Fn.ReturnsTask);
        Child->ForwardsException =
            !Child->Element &&
            (Fn.JumpsOnFailure ? Child->awaited().mayFail()
                               : Fn.HasExceptions && Child->awaited().AwaitsTask && Witnesses == 0);
        Child->ThrowsInPlace = Handlers > 0 && Child->awaited().AwaitsTask && !Child->Element &&
                               !Child->Var->BuiltFlag;
      }
      if (Child->Kind == Stmt::End && isGuarded(*Child->Var)) Witnesses -= !Child->Var->EndsUnaware;
      if (Variable *Var = startsGuard(*Child)) {
        Var->GuardName = Fn.privateName(llvm::StringRef(Var->storageName()).rtrim('_') + "_guard");
        Witnesses += !Var->EndsUnaware;
        Guard = about(Fn, Stmt::Guard, *Var, Child->Range);
      }
      visit(*Child);
    }
    if (Guard) Out.push_back(Guard);
    for (const Stmt *Child : Out)
      if (Child->Kind == Stmt::Declare) endScope(*Child->Var);
    Block.Children = std::move(Out);
    Witnesses = Outer;
  }
};

/// Adds braces around what a later jump could not pass.
class Scoping {
public:
  explicit Scoping(Function &Fn) : Fn(Fn), Where(*Fn.Body) {}

  void visit(Stmt &Statement) {
    for (Stmt *Child : Statement.Children) visit(*Child);
    if (Statement.Kind != Stmt::Block) return;
    const Extent Whole = extentOf(Statement.Children);
    Statement.Children = enclose(Statement.Children, Whole.LastResume);
  }

private:
  Function &Fn;
  Positions Where;
  static constexpr unsigned Forever = ~0U;

  struct Extent {
    unsigned LastResume = 0, LastEntry = 0;
  };

  Extent extentOf(const Statements &List) const {
    Extent Result;
    for (const Stmt *Statement : List) {
      const Positions::Span Span = Where.of(*Statement);
      if (Span.Resumes) Result.LastResume = Span.First;
      if (Span.Resumes || Span.isJumpedInto()) Result.LastEntry = Span.First;
    }
    return Result;
  }

  static bool isOnStack(const Stmt &Statement) {
    return Statement.Kind == Stmt::Declare && !Statement.Var->IsField &&
           Statement.Var->Role != Variable::Static;
  }

  /// Until where the stack variable or guard that this statement declares is needed.
  unsigned neededUntil(const Stmt &Statement, unsigned LastResume) const {
    const bool EndsEarly = Where.hasEnd(*Statement.Var) ||
                           (isOnStack(Statement) && Where.of(Statement).First < LastResume);
    return EndsEarly ? Where.lastUse(*Statement.Var) : Forever;
  }

  Statements enclose(const Statements &List, unsigned LastResume) {
    const unsigned LastEntry = extentOf(List).LastEntry;
    Statements Out, Pending(List.rbegin(), List.rend());
    while (!Pending.empty()) {
      Stmt *First = Pending.back();
      Pending.pop_back();
      const bool Declares = isOnStack(*First) || First->Kind == Stmt::Guard;
      unsigned Until = Declares ? neededUntil(*First, LastResume) : Forever;
      if (Until >= LastEntry) {
        Out.push_back(First);
        continue;
      }

      Statements Inner, Outlasting;
      for (; !Pending.empty() && Where.of(*Pending.back()).First <= Until; Pending.pop_back()) {
        Stmt *Next = Pending.back();
        if (isOnStack(*Next)) Until = std::max(Until, neededUntil(*Next, LastResume));
        if (Next->Kind == Stmt::Guard) Outlasting.push_back(Next);
        Inner.push_back(Next);
      }
      // A guard that is needed past the closing brace is dismissed, and set up again behind it.
      llvm::erase_if(Outlasting,
                     [&](Stmt *Guard) { return neededUntil(*Guard, LastResume) <= Until; });
      Inner = enclose(Inner, LastResume);
      Inner.insert(Inner.begin(), First);
      for (Stmt *Guard : llvm::reverse(Outlasting)) {
        Inner.push_back(about(Fn, Stmt::Release, *Guard->Var, {}));
        Pending.push_back(about(Fn, Stmt::Guard, *Guard->Var, Guard->Range));
      }
      dropFinalEnds(Inner);
      Out.push_back(&Fn.addBlock(First->Range, std::move(Inner)));
    }
    return Out;
  }

  /// The closing brace ends the temporaries just as well, unless a variable has to outlast them.
  static void dropFinalEnds(Statements &List) {
    auto Tail = List.end();
    while (Tail != List.begin() && Tail[-1]->Kind == Stmt::End) --Tail;
    if (Tail != List.begin() && !isOnStack(*Tail[-1])) List.erase(Tail, List.end());
  }
};

/// Adds each `switch (state)` and the labels that it jumps to.
class Routing {
public:
  explicit Routing(Function &Fn) : Fn(Fn) { nameEntrances(*Fn.Body, Positions(*Fn.Body)); }

  /// Returns the states that the block holds, if any.
  Cases dispatchInside(Stmt &Block) {
    Cases Inside = routeBlock(Block);
    if (Inside.empty()) return Inside;
    const bool HasPragma =
        Block.Children.front()->Kind == Stmt::Comments &&
        llvm::any_of(llvm::make_range(Fn.File->Pragmas.equal_range(Block.Range.First + 1)),
                     [](const auto &Entry) { return Entry.second.Kind == Pragma::BlockStart; });
    Block.Children.insert(Block.Children.begin() + HasPragma,
                          dispatch(Inside, Block.Range, &Block != Fn.Body));
    return Inside;
  }

private:
  Function &Fn;
  llvm::DenseMap<const Stmt *, std::string> Entrances;

  /// No jump can enter it.
  static bool isSealed(const Stmt &Statement) {
    return Statement.Kind == Stmt::Try || Statement.IsSealed;
  }

  /// Routing works backwards, and a reader expects the labels to count forwards.
  void nameEntrances(const Stmt &Statement, const Positions &Where) {
    if (!Where.of(Statement).Resumes) return;
    if (isSealed(Statement))
      Entrances[&Statement] = Fn.privateNumbered(Statement.Kind == Stmt::If     ? "enter_if"
                                                 : Statement.Kind == Stmt::Loop ? "enter_loop"
                                                                                : "enter_try");
    for (const Stmt *Child : Statement.Children) nameEntrances(*Child, Where);
  }

  /// Cases are gathered from the last state to the first.
  Stmt *dispatch(const Cases &Backwards, TokenRange Where, bool IsInner) {
    Stmt &Dispatch = Fn.addStmt(Stmt::Dispatch, Where);
    if (IsInner && Fn.ResumedAt.empty()) Fn.ResumedAt = Fn.privateName("resumed_at");
    if (IsInner) Dispatch.Name = Fn.ResumedAt;
    Dispatch.Cases.assign(Backwards.rbegin(), Backwards.rend());
    return &Dispatch;
  }

  Stmt::Case enter(const Cases &Backwards, std::string Label, Statements &Reversed) {
    Reversed.push_back(&Fn.addStmt(Stmt::Entry, Reversed.back()->Range));
    Reversed.back()->Name = Label;
    return {Backwards.back().FirstState, Backwards.front().LastState, std::move(Label)};
  }

  Cases route(Stmt &Statement, bool IsSealed) {
    if (Statement.Kind == Stmt::Await) return {{Statement.State, Statement.State, Statement.Name}};
    if (Statement.Kind == Stmt::Block)
      return IsSealed ? dispatchInside(Statement) : routeBlock(Statement);
    Cases Found;
    for (Stmt *Child : llvm::reverse(Statement.Children))
      llvm::append_range(Found, route(*Child, IsSealed));
    return Found;
  }

  Cases routeBlock(Stmt &Block) {
    Cases Later;
    Statements Reversed;
    for (Stmt *Child : llvm::reverse(Block.Children)) {
      if (Child->Kind == Stmt::Guard && !Later.empty()) {
        Reversed.push_back(dispatch(Later, Child->Range, /*IsInner=*/true));
        Reversed.push_back(Child);
        const llvm::StringRef Name = llvm::StringRef(Child->Var->storageName()).rtrim('_');
        Later = {enter(Later, Fn.privateName(Name + "_alive"), Reversed)};
        continue;
      }
      Reversed.push_back(Child);
      const bool IsSealed = isSealed(*Child);
      const Cases Inside = route(*Child, IsSealed);
      if (IsSealed && !Inside.empty())
        Later.push_back(enter(Inside, Entrances.lookup(Child), Reversed));
      else
        llvm::append_range(Later, Inside);
    }
    Block.Children.assign(Reversed.rbegin(), Reversed.rend());
    return Later;
  }
};

} // namespace

void buildStates(Function &Fn) {
  Guarding(Fn).visit(*Fn.Body);
  Scoping(Fn).visit(*Fn.Body);
  Routing(Fn).dispatchInside(*Fn.Body);
}

} // namespace movenext
