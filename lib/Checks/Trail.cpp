// The trail alternates between two steps. `carryTask` follows the task's value through an
// expression, and `walk` follows the flow graph from there to the next use of the variable that
// holds it. Where the task goes out of sight, the trail ends with no finding.

#include "Trail.h"

#include "Checks.h"

namespace movenext {
using namespace clang;
namespace {

bool namesVariable(const Stmt &Node, const ValueDecl *Var) {
  const auto *Name = dyn_cast<DeclRefExpr>(&Node);
  const auto *Member = dyn_cast<MemberExpr>(&Node);
  if (const auto *Part = Name ? dyn_cast<BindingDecl>(Name->getDecl()) : nullptr)
    return Part->getDecomposedDecl() == Var;
  return Var && Var == (Name ? Name->getDecl() : Member ? Member->getMemberDecl() : nullptr);
}

bool catchesTimeout(const CXXCatchStmt &Handler) {
  if (!Handler.getExceptionDecl()) return true;
  const QualType Caught = Handler.getCaughtType().getNonReferenceType();
  return isClass(Caught, Library::Runtime, {"timeout_error"}) ||
         isClass(Caught, Library::Std, {"runtime_error", "exception"});
}

class Trail {
public:
  /// With `NeedsProof`, a path also ends at whatever casts doubt on it.
  Trail(const TrailContext &Context, const Body &In, const CallExpr *Start, const Loan *Lent,
        bool NeedsProof)
      : Context(Context), P(Context.P), In(In), Start(Start), Lent(Lent), NeedsProof(NeedsProof),
        Local(Lent && Lent->What.Kind == Referent::Local ? Lent->What.Var : nullptr) {}

  std::optional<Escape> run(const Custody &First) {
    IsLeftByCallee = First.Hold != Grip::Held;
    if (!Start)
      resume(nullptr, First);
    else if (isTask(Start->getType()))
      carry(*Start, First);
    else if (First.Hold == Grip::Held)
      resume(Start, First);
    else
      waitAt(*Start, First);
    while (!Found && !Pending.empty()) {
      const auto [From, Now] = Pending.pop_back_val();
      walk(From, Now);
    }
    return Found;
  }

private:
  const TrailContext &Context;
  Program &P;
  const Body &In;
  /// Both are null for a parameter.
  const CallExpr *Start;
  const Loan *Lent;
  const bool NeedsProof;
  const ValueDecl *Local;
  bool IsLeftByCallee = false;

  llvm::SmallVector<std::pair<const Stmt *, Custody>, 2> Pending;
  std::set<std::pair<const Stmt *, decltype(Custody().key())>> Seen;
  std::optional<Signals> Shared;
  /// The positions of the nodes that may wait for the work, for the walk that is under way.
  std::vector<unsigned> Waits;
  bool KnowsWaits = false;
  std::optional<Escape> Found;

  bool isTemporary() const { return Lent && Lent->What.Kind == Referent::Temporary; }
  bool isCallers() const { return !Local && !isTemporary(); }

  void carry(const Expr &Value, const Custody &From) {
    for (const auto &[Kind, At, Now] : carryTask(Context, In, Value, From, NeedsProof)) {
      // Once a cold task has started, the loans of a running one stand for these.
      if (Lent && Lent->IsCold && !Now.IsCold) continue;
      if (Kind == Landing::RunsOn) resume(At, Now);
      if (Kind == Landing::Awaited) waitAt(*cast<Expr>(At), Now);
      // The caller can wait for a task that it is given, but not before the locals end. A
      // temporary of the `return` is DanglingReference's to report.
      if (Kind == Landing::Returned && (Local || (isCallers() && Now.Hold != Grip::Held)))
        leave(At, Now.dropped(), Now.Hold);
    }
  }

  void resume(const Stmt *From, const Custody &Now) {
    if (isTemporary()) {
      if (Now.GivenUpAt || IsLeftByCallee) escape(From, Now, Grip::Lost);
    } else if (!isSettledByDisposal(Now) && Seen.emplace(From, Now.key()).second) {
      Pending.emplace_back(From, Now);
    }
  }

  void waitAt(const Expr &Wait, const Custody &Now) {
    if (Now.Hold == Grip::Lost) resume(&Wait, Now.dropped());
    if (Now.Hold != Grip::UntilTimeout || !P.AST.getLangOpts().CXXExceptions) return;
    for (const Stmt *Inner = &Wait; const Stmt *Outer = In.parent(*Inner); Inner = Outer) {
      const auto *Try = dyn_cast<CXXTryStmt>(Outer);
      if (!Try || Try->getTryBlock() != Inner) continue;
      for (unsigned Index = 0; Index < Try->getNumHandlers(); ++Index) {
        const CXXCatchStmt &Handler = *Try->getHandler(Index);
        if (!catchesTimeout(Handler)) continue;
        if (Local && In.isOutside(Handler, *Local)) return escape(&Wait, Now.dropped(), Grip::Lost);
        return resume(&Handler, Now.dropped());
      }
    }
    leave(&Wait, Now.dropped(), Grip::UntilTimeout);
  }

  void walk(const Stmt *From, const Custody &Now) {
    KnowsWaits = false;
    const auto Pass = [&](const Stmt &Node) { return pass(From, Node, Now); };
    const auto Choose = [&](const Stmt &Branch, const Expr &Condition) {
      return choose(Branch, Condition, Now);
    };
    if (In.flow(/*FollowsExceptions=*/false).walk({From}, Pass, Choose))
      leave(From, Now, Grip::Lost);
  }

  /// Returns whether the path goes on past the node.
  bool pass(const Stmt *From, const Stmt &Node, Custody Now) {
    if (Found) return false;
    const auto *Again = dyn_cast<DeclStmt>(&Node);
    if (Local && (In.isOutside(Node, *Local) ||
                  (Again && Local != Now.Holder && llvm::is_contained(Again->decls(), Local))))
      return escape(From, Now, Grip::Lost), false;
    if (isa<ReturnStmt, CoreturnStmt>(Node)) return leave(&Node, Now, Grip::Lost), false;
    if (!In.has(Node)) return true;
    // The graph does not know which handler takes what is thrown.
    if (isa<CXXThrowExpr>(Node)) return !NeedsProof || (!isCallers() && !isInTry(Node));
    if (namesVariable(Node, Now.Holder) && !leavesTaskAlone(cast<Expr>(Node), Now)) {
      if (isClass(cast<Expr>(Node).getType(), Library::Runtime, {"shared_task", "stream"}))
        Now.Source = Now.Holder;
      return carry(cast<Expr>(Node), Now), false;
    }
    return !waits(Node, Now) && !(NeedsProof && takesTime(Node, Now));
  }

  bool isInTry(const Stmt &Node) const {
    for (const Stmt *Inner = &Node; const Stmt *Outer = In.parent(*Inner); Inner = Outer)
      if (const auto *Try = dyn_cast<CXXTryStmt>(Outer); Try && Try->getTryBlock() == Inner)
        return true;
    return false;
  }

  /// Whether this use of the holder neither waits for the task nor takes it.
  bool leavesTaskAlone(const Expr &Use, const Custody &Now) const {
    if (Now.Lost.Call && In.contains(*Now.Lost.Call, &Use)) return false;
    if (const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(In.consumer(Use)))
      return Now.Lost.isDecided(In, *Element);
    const auto *Call = dyn_cast_or_null<CallExpr>(In.consumer(Use));
    const Expr *Object = Call ? objectArgument(*Call) : nullptr;
    if (!Object || !In.contains(*Object, &Use)) return false;
    if (storesTask(*Call) || calls(Call, Library::Std, {"reserve", "size", "empty"}) ||
        calls(Call, Library::Runtime, {"token", "detach"}))
      return true;
    if (calls(Call, Library::Runtime, {"is_completed"})) return Now.GivenUpAt;
    return Now.Lost.isDecided(In, *Call) || (Now.Lost.Call && isInErase(Use));
  }

  bool isInErase(const Expr &Use) const {
    for (const Stmt *Outer = &Use; isa_and_nonnull<Expr>(Outer); Outer = In.parent(*Outer))
      if (calls(Outer, Library::Std, {"erase"})) return true;
    return false;
  }

  /// Whether the node looks at a task without a pause: it is the await of the race, or comes after.
  bool isImmediate(const Stmt &Node, const Custody &Now) const {
    if (calls(&Node, Library::Runtime, {"is_completed", "status"})) return Now.GivenUpAt;
    const Expr *Task = In.awaited(Node);
    if (const CallExpr *Get = calls(&Node, Library::Runtime, {"get"})) Task = objectArgument(*Get);
    return Task && Now.Lost.isDecided(In, *Task);
  }

  /// Whether the node may wait for the work by other means than the holder. A task that was given
  /// up on is known to be slow, so then the node must have something to do with it.
  bool waits(const Stmt &Node, const Custody &Now) {
    if (namesVariable(Node, Now.Source)) return true;
    // The same call, made again in a loop, does not wait for its earlier task.
    if (Start && In.contains(*Start, &Node)) return false;
    if (Start && !Shared) Shared.emplace(In, *Start, P.bodyOf(Lent->Borrower));
    if (Shared && Shared->arePolledBy(Node)) return true;
    if (!Context.Waits.mayWait(In, Node) || isImmediate(Node, Now)) return false;
    return !Now.GivenUpAt || hasOtherNames(Now.Holder) || (Shared && Shared->appearIn(Node));
  }

  /// Whether code can reach the variable without naming it.
  bool hasOtherNames(const ValueDecl *Var) const {
    return Var && (!In.owns(*Var) || Var->getType()->isReferenceType() ||
                   llvm::any_of(In.uses(*Var), [&](const DeclRefExpr *Use) {
                     return isa_and_nonnull<LambdaExpr, DeclStmt, UnaryOperator>(In.parent(*Use));
                   }));
  }

  bool takesTime(const Stmt &Node, const Custody &Now) const {
    return Context.Waits.takesTime(In, Node) && !isImmediate(Node, Now);
  }

  /// Whether the node is there to see the work to its end.
  bool attends(const Stmt &Node, const Custody &Now) {
    if (!namesVariable(Node, Now.Holder)) return waits(Node, Now);
    const Expr &Use = cast<Expr>(Node);
    return isInErase(Use) ||
           (!leavesTaskAlone(Use, Now) && !(Now.Lost.Call && In.contains(*Now.Lost.Call, &Use)));
  }

  bool attendsIn(Body::Span Part, const Custody &Now) {
    if (!std::exchange(KnowsWaits, true)) {
      Waits.clear();
      for (const auto &[Position, Node] : llvm::enumerate(In.Nodes))
        if (attends(*Node, Now)) Waits.push_back(Position);
    }
    const auto Next = llvm::lower_bound(Waits, Part.Begin);
    return Next != Waits.end() && *Next < Part.End;
  }

  bool attendsLater(const Custody &Now) {
    return attendsIn({Start ? In.span(*Start).End : 0, In.span(In.Root).End}, Now);
  }

  Flow::Turn choose(const Stmt &Branch, const Expr &Condition, const Custody &Now) {
    const Stmt *Whole = &Branch;
    for (const Stmt *Outer = nullptr; isa<Expr>(Whole) && (Outer = In.parent(*Whole));) {
      if (!isa<Expr, IfStmt>(Outer) && !isLoop(Outer)) break;
      Whole = Outer;
    }
    const Race::Value Value = Now.Lost.evaluate(In, Now.Holder, Condition);
    if (Value.Kind == Race::Value::Known) return {true, Value.Number};
    if (isLoop(Whole) && runsUntilDone(*Whole, Now)) return {true, 1};
    if (const auto *If = dyn_cast<IfStmt>(Whole); If && countsItems(Condition, Now))
      return {true, llvm::none_of(In.nodesIn(*If->getThen()),
                                  llvm::IsaPred<BreakStmt, ReturnStmt, CoreturnStmt, GotoStmt>)};
    if (Value.Kind != Race::Value::Unrelated) return {!NeedsProof && !attendsLater(Now)};
    return {!NeedsProof || !mayFollowTask(*Whole, Condition, Now)};
  }

  /// A loop that looks at the task is taken to go on until that has ended, unless it counts the
  /// turns of a race.
  bool runsUntilDone(const Stmt &Loop, const Custody &Now) const {
    if (In.contains(Loop, Start) || (isa<ForStmt>(Loop) && Now.Lost.Winner && !Now.IsAmongOthers))
      return false;
    return llvm::any_of(In.nodesIn(Loop), [&](const Stmt *Node) {
      return namesVariable(*Node, Now.Holder) && !addsToCollection(In.consumer(*cast<Expr>(Node)));
    });
  }

  /// Whether the condition tests a variable that goes up or down by one for each item of a
  /// `when_each`. A loop that is left by such a count is taken to have had them all.
  bool countsItems(const Expr &Condition, const Custody &Now) const {
    if (!calls(Now.Lost.Call, Library::Runtime, {"next"})) return false;
    const Stmt *Loop = Now.Lost.Call;
    while (Loop && !isLoop(Loop)) Loop = In.parent(*Loop);
    if (!Loop || !In.contains(*Loop, &Condition)) return false;
    const auto IsStep = [&](const DeclRefExpr *Use) {
      const Stmt *Step = In.consumer(*Use);
      const auto *Unary = dyn_cast_or_null<UnaryOperator>(Step);
      const auto *Binary = dyn_cast_or_null<CompoundAssignOperator>(Step);
      const auto *Amount = Binary ? dyn_cast<IntegerLiteral>(&bare(*Binary->getRHS())) : nullptr;
      if (!In.contains(*Loop, Step) ||
          !(Unary ? Unary->isIncrementDecrementOp() : Amount && Amount->getValue().isOne()))
        return false;
      // A count of only some items says nothing of the rest.
      for (const Stmt *Inner = Step; Inner != Loop; Inner = In.parent(*Inner))
        if (const auto *If = dyn_cast<IfStmt>(In.parent(*Inner)); If && If->getCond() != Inner)
          return false;
      return true;
    };
    return llvm::any_of(In.nodesIn(Condition), [&](const Stmt *Node) {
      const auto *Name = dyn_cast<DeclRefExpr>(Node);
      return Name && llvm::any_of(In.uses(*Name->getDecl()), IsStep);
    });
  }

  /// Whether the condition may depend on whether the task was started, or has ended.
  bool mayFollowTask(const Stmt &Branch, const Expr &Condition, const Custody &Now) {
    if (attendsIn(In.span(Branch), Now) || (Shared && Shared->appearIn(Condition))) return true;
    const auto MayNoteWinner = [&](const Stmt *Node) {
      const auto *Name = dyn_cast<DeclRefExpr>(Node);
      return isa<CXXThisExpr>(Node) ||
             (Name && Name->getType()->isScalarType() && In.isRebound(*Name->getDecl()));
    };
    if (Now.Lost.Call && llvm::any_of(In.nodesIn(Condition), MayNoteWinner)) return true;
    for (const Stmt *Outer = Start; Outer && !In.contains(*Outer, &Branch);
         Outer = In.parent(*Outer))
      if (isLoop(Outer) || isa<IfStmt, SwitchStmt, ConditionalOperator>(Outer))
        return attendsLater(Now);
    return false;
  }

  void leave(const Stmt *From, const Custody &Now, Grip Left) {
    // Once `main` is over, only another thread can go on with the work.
    const bool IsOnThread = calls(Start, Library::Runtime, {"run"});
    if (!isMain(In.Decl) || (!NeedsProof && (IsOnThread || !Now.GivenUpAt)))
      escape(From, Now, Left);
  }

  /// `From` is the node that leaves, or else the last that is known to be on the path.
  void escape(const Stmt *From, const Custody &Now, Grip Left) {
    if (Now.Holder && hasLostUse(P, In, *Now.Holder)) return;
    if (Found || isKeptSafely(Now) || isSettledByFinally(From, Now) ||
        (NeedsProof && isSettledByDestructor()))
      return;
    Found = {Left == Grip::Held ? Grip::Lost : Left, Now.GivenUpAt, NeedsProof,
             isa_and_nonnull<ReturnStmt, CoreturnStmt>(From) ? From : nullptr};
    if (Local && Now.Holder && In.waitsAtEndOf(*Now.Holder) && !isDisposedInTime(*Now.Holder))
      Found->LateHolder = Now.Holder;
  }

  bool isKeptSafely(const Custody &Now) const {
    const ValueDecl *Holder = Now.Holder;
    const auto IsOwn = [&](const ValueDecl *Var) {
      return !Var ||
             (In.owns(*Var) && !(isa<ParmVarDecl>(Var) && Var->getType()->isLValueReferenceType()));
    };
    const bool EndsHere = IsOwn(Holder) && IsOwn(Now.Source);
    if (!Now.IsCold) return isCallers() && !EndsHere;
    // A cold task that ends before the local does can never run after it.
    return NeedsProof || !Local || !Holder ||
           (EndsHere && In.scope(*Holder).End <= In.scope(*Local).End);
  }

  /// The graph lets a jump or an exception pass a `[[finally]]` block by.
  bool isSettledByFinally(const Stmt *From, const Custody &Now) {
    return !isTemporary() && llvm::any_of(In.Finallys, [&](const auto &Finally) {
      const auto &[Protected, Cleanup] = Finally;
      if ((Local && In.isOutside(*Cleanup, *Local)) ||
          (From && In.span(*Cleanup).Begin < In.span(*From).End) ||
          (isa_and_nonnull<ReturnStmt, CoreturnStmt>(From) && !In.contains(*Protected, From)))
        return false;
      return llvm::any_of(In.nodesIn(*Cleanup), [&](const Stmt *Node) {
        return attends(*Node, Now) || (NeedsProof && takesTime(*Node, Now));
      });
    });
  }

  bool isDisposedInTime(const ValueDecl &Var) const {
    return In.waitsAtEndOf(Var) && (!Local || (In.scope(*Local).Begin <= In.scope(Var).Begin &&
                                               In.scope(Var).End <= In.scope(*Local).End));
  }

  /// A group or a stream waits for its work when its scope is left. That of `when_each` has none of
  /// its own.
  bool isSettledByDisposal(const Custody &Now) const {
    return Now.Holder && Now.Hold == Grip::Held && isDisposedInTime(*Now.Holder) &&
           !calls(Now.GivenUpAt, Library::Runtime, {"when_each"});
  }

  bool isSettledByDestructor() const {
    const auto MayWait = [&](const VarDecl *Var) {
      if (!isCold(Var->getType()) && isDisposedInTime(*Var)) return true;
      return (!Local || In.scope(*Var).End <= In.scope(*Local).End) &&
             Context.Waits.endMayWait(Var->getType());
    };
    if (isTemporary()) return Context.Waits.endMayWait(Lent->What.Type);
    return llvm::any_of(In.Locals, MayWait) || llvm::any_of(In.Decl.parameters(), MayWait);
  }
};

std::optional<Escape> followTrail(const TrailContext &Context, const Body &In,
                                  const CallExpr *Start, const Loan *Lent, const Custody &First,
                                  bool CanProve) {
  const std::optional<Escape> Possible =
      Trail(Context, In, Start, Lent, /*NeedsProof=*/false).run(First);
  if (!Possible || !CanProve) return Possible;
  const std::optional<Escape> Proved =
      Trail(Context, In, Start, Lent, /*NeedsProof=*/true).run(First);
  return Proved ? Proved : Possible;
}

} // namespace

std::optional<Escape> followLoan(const TrailContext &Context, const Body &In, const CallExpr &Start,
                                 const Loan &Lent, const Escape &Inside) {
  Custody First;
  First.Hold = Inside.Left;
  First.GivenUpAt = Inside.GivenUpAt;
  First.IsCold = isCold(Start.getType());
  std::optional<Escape> Found =
      followTrail(Context, In, &Start, &Lent, First, Inside.IsProved && Lent.IsCertain);
  // A task whose awaits are all complete has ended when its call returns.
  if (Found && Inside.Left == Grip::Held && !Found->GivenUpAt && !Context.Waits.pauses(Start))
    Found->IsProved = false;
  return Found;
}

std::optional<Escape> followParameter(const TrailContext &Context, const Body &In,
                                      const ParmVarDecl &Task) {
  Custody First;
  First.Holder = &Task;
  First.IsAmongOthers = !isTask(Task.getType().getNonReferenceType());
  std::optional<Escape> Found = followTrail(Context, In, nullptr, nullptr, First, true);
  if (Found && !Found->GivenUpAt) Found->IsProved = false;
  return Found;
}

} // namespace movenext
