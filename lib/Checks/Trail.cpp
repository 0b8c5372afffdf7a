// The trail alternates between two steps. `carry` follows the task's value outwards through an
// expression, until that stores it, drops it or waits for it. `walk` follows the flow graph from
// there, to the next use of the variable that holds it. Where the task goes out of sight, the trail
// ends with no finding.

#include "Trail.h"

#include "Checks.h"

namespace movenext {
using namespace clang;
namespace {

/// Where the work is, at one point of a path.
struct Custody {
  const ValueDecl *Holder = nullptr;
  /// A shared task, stream or container that the holder came from, and can wait for the work too.
  const ValueDecl *Source = nullptr;
  Grip Hold = Grip::Held;
  const CallExpr *GivenUpAt = nullptr;
  Race Lost;
  /// The work has not started.
  bool IsCold = false;
  /// The value has other tasks in it as well.
  bool IsAmongOthers = false;

  auto key() const { return std::tuple(Holder, Source, Hold, Lost.Call, Lost.Winner, IsCold); }
};

bool isLoopStatement(const Stmt *Node) {
  return isa_and_nonnull<WhileStmt, DoStmt, ForStmt, CXXForRangeStmt>(Node);
}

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

/// Whether the node's value has all of its operand's tasks in it.
bool wrapsOperand(const Stmt &Node) {
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&Node))
    return Construct->getConstructor()->isCopyOrMoveConstructor() ||
           isClass(Construct->getType(), Library::Std, {"optional", "pair", "tuple"});
  const auto *Cast = dyn_cast<ExplicitCastExpr>(&Node);
  return (Cast && !Cast->getType()->isVoidType()) || isa<InitListExpr, ConditionalOperator>(Node) ||
         calls(&Node, Library::Std, {"move", "forward", "make_pair", "make_tuple"}) ||
         calls(&Node, Library::Runtime, {"when_all", "share", "configure_await", "join"});
}

class Trail {
public:
  /// With `NeedsProof`, a path also ends at whatever casts doubt on it.
  Trail(const TrailContext &Context, const Body &In, const CallExpr *Start, const Loan *Lent,
        bool NeedsProof)
      : Context(Context), P(Context.P), In(In), Start(Start), Lent(Lent), NeedsProof(NeedsProof),
        Local(Lent && Lent->What.Kind == Referent::Local ? Lent->What.Var : nullptr) {}

  std::optional<Escape> run(const Custody &First) {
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

  llvm::SmallVector<std::pair<const Stmt *, Custody>, 2> Pending;
  std::set<std::pair<const Stmt *, decltype(Custody().key())>> Seen;
  std::optional<Signals> Shared;
  /// The positions of the nodes that may wait for the work, for the walk that is under way.
  std::optional<std::vector<unsigned>> Waits;
  std::optional<Escape> Found;

  bool contains(const Stmt &Outer, const Stmt *Inner) const {
    return Inner && In.span(Outer).contains(In.span(*Inner));
  }
  bool isTemporary() const { return Lent && Lent->What.Kind == Referent::Temporary; }
  bool isCallers() const { return !Local && !isTemporary(); }

  // The value, within one expression.

  void resume(const Stmt *From, const Custody &Now) {
    if (isTemporary()) {
      if (Now.GivenUpAt) escape(From, Now, Grip::Lost);
    } else if (Seen.emplace(From, Now.key()).second) {
      Pending.emplace_back(From, Now);
    }
  }

  /// The task's value is gone, and the work goes on.
  static Custody dropped(Custody Now) {
    Now.Holder = std::exchange(Now.Source, nullptr);
    Now.Hold = Grip::Held;
    return Now;
  }

  void store(const Stmt &From, const ValueDecl *Holder, Custody Now) {
    Now.Holder = Holder;
    resume(&From, Now);
  }

  void waitAt(const Expr &Wait, const Custody &Now) {
    if (Now.Hold == Grip::Lost) resume(&Wait, dropped(Now));
    if (Now.Hold != Grip::UntilTimeout || !P.AST.getLangOpts().CXXExceptions) return;
    for (const Stmt *Inner = &Wait; const Stmt *Outer = In.parent(*Inner); Inner = Outer) {
      const auto *Try = dyn_cast<CXXTryStmt>(Outer);
      if (!Try || Try->getTryBlock() != Inner) continue;
      for (unsigned Index = 0; Index < Try->getNumHandlers(); ++Index) {
        const CXXCatchStmt &Handler = *Try->getHandler(Index);
        if (!catchesTimeout(Handler)) continue;
        if (Local && In.isOutside(Handler, *Local)) return escape(&Wait, dropped(Now), Grip::Lost);
        return resume(&Handler, dropped(Now));
      }
    }
    leave(&Wait, dropped(Now), Grip::UntilTimeout);
  }

  void carry(const Expr &Value, Custody Now) {
    const Stmt *User = In.consumer(Value);
    if (!User) return;
    const auto *Cast = dyn_cast<CastExpr>(User);
    if (In.isDiscarded(Value) || (Cast && Cast->getCastKind() == CK_ToVoid)) {
      if (Value.isPRValue()) resume(&Value, dropped(Now));
    } else if (In.awaited(*User)) {
      waitAt(*cast<Expr>(User), Now);
    } else if (isa<ReturnStmt, CoreturnStmt>(User)) {
      // The caller can wait for a task that it is given, but not before the locals end. A
      // temporary of the `return` is DanglingReference's to report.
      if (Local || (isCallers() && Now.Hold != Grip::Held)) leave(User, dropped(Now), Now.Hold);
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(User)) {
      carryIntoVariable(Value, *Declaration, Now);
    } else if (isa<ArraySubscriptExpr>(User)) {
      carryElement(*cast<Expr>(User), cast<ArraySubscriptExpr>(User)->getIdx(), Now);
    } else if (wrapsOperand(*User) || isa<MemberExpr>(User)) {
      Now.IsAmongOthers |= isa<InitListExpr>(User) && cast<InitListExpr>(User)->getNumInits() > 1;
      carry(*cast<Expr>(User), Now);
    } else if (const auto *Call = dyn_cast<CallExpr>(User); Call && Call->getDirectCallee()) {
      const Expr *Object = objectArgument(*Call);
      if (Object && contains(*Object, &Value))
        carryThroughMethod(*Call, Now);
      else
        carryThroughArgument(Value, *Call, Now);
    }
  }

  void carryIntoVariable(const Expr &Value, const DeclStmt &Declaration, Custody Now) {
    if (const auto *Loop = dyn_cast_or_null<CXXForRangeStmt>(In.parent(Declaration));
        Loop && Loop->getRangeStmt() == &Declaration) {
      Now.Source = Now.Holder;
      return store(Value, Loop->getLoopVariable(), Now);
    }
    for (const Decl *D : Declaration.decls()) {
      const auto *Var = dyn_cast<VarDecl>(D);
      if (!Var || !Var->getInit() || !contains(*Var->getInit(), &Value)) continue;
      if (Var->getType()->isReferenceType() && !Value.isPRValue()) {
        if (Now.Source && Now.Source != Now.Holder) return;
        Now.Source = Now.Holder;
      }
      store(Value, Var, Now);
    }
  }

  void carryElement(const Expr &Element, const Expr *Index, Custody Now) {
    // Which of the tasks is at a fixed place is not known.
    const bool IsFixed = (Index && isa<IntegerLiteral>(bare(*Index))) ||
                         calls(&Element, Library::Std, {"front", "back"});
    if (NeedsProof && IsFixed) return;
    if (!Now.Source) Now.Source = Now.Holder;
    carry(Element, Now);
  }

  void carryThroughMethod(const CallExpr &Call, Custody Now) {
    const FunctionDecl *Method = Call.getDirectCallee();
    if (isIn(Library::Std, *Method)) {
      if (isNamed(Method, {"clear"}))
        resume(&Call, dropped(Now));
      else if (Call.isGLValue())
        carryElement(Call, arguments(Call).empty() ? nullptr : arguments(Call).front(), Now);
    } else if (!isIn(Library::Runtime, *Method)) {
      return;
    } else if (isNamed(Method, {"forget"})) {
      resume(&Call, dropped(Now));
    } else if (isNamed(Method, {"get"})) {
      waitAt(Call, Now);
    } else if (isNamed(Method, {"wait", "then"})) {
      if (Now.Hold == Grip::UntilTimeout) Now.Hold = Grip::Lost;
      isNamed(Method, {"wait"}) ? waitAt(Call, Now) : carry(Call, Now);
    } else if (isNamed(Method, {"next", "close"}) &&
               calls(Now.GivenUpAt, Library::Runtime, {"when_each"})) {
      Now.Source = nullptr;
      if (isNamed(Method, {"next"})) return loseAmongOthers(Call, Now);
      Now.Hold = Grip::Lost;
      carry(Call, Now);
    } else if (isNamed(Method, {"start", "next"}) && !(Lent && Lent->IsCold)) {
      Now.IsCold = false;
      carry(Call, Now);
    }
  }

  void carryThroughArgument(const Expr &Value, const CallExpr &Call, Custody Now) {
    if (calls(&Call, Library::Runtime, {"with_timeout"})) {
      const bool IsEndless = calls(&bare(*Call.getArg(1)), Library::Std, {"max"}) &&
                             cast<CallExpr>(bare(*Call.getArg(1))).getNumArgs() == 0;
      if (Now.Hold == Grip::Held && !IsEndless) {
        Now.Hold = Grip::UntilTimeout;
        Now.GivenUpAt = &Call;
      }
      carry(Call, Now);
    } else if (calls(&Call, Library::Runtime, {"when_any", "when_each"})) {
      carryIntoRace(Value, Call, Now);
    } else if (const Expr *Object = objectArgument(Call); Object && storesArgument(Call)) {
      Now.IsAmongOthers = !isTask(Object->getType()) && !isOnlyStore(Call, *Object);
      store(Call, baseVariable(*Object), Now);
    } else if (const Body *Callee = P.bodyOf(Call.getDirectCallee())) {
      for (const auto &[Parameter, Argument] :
           llvm::zip(Callee->Decl.parameters(), arguments(Call)))
        if (contains(*Argument, &Value)) carryThroughCallee(Call, *Callee, *Parameter, Now);
    }
  }

  void carryThroughCallee(const CallExpr &Call, const Body &Callee, const ParmVarDecl &Parameter,
                          Custody Now) {
    const std::optional<Escape> Inside = Context.Abandons(Callee, Parameter);
    if (!Inside && isTask(Call.getType()) && !Now.Source &&
        !Parameter.getType()->isReferenceType() && Callee.isAwaited(Parameter))
      return carry(Call, Now);
    if (!Inside || (NeedsProof && !Inside->IsProved)) return;
    Now.Hold = std::max(Now.Hold, Inside->Left);
    if (Inside->GivenUpAt) Now.GivenUpAt = Inside->GivenUpAt;
    isTask(Call.getType()) ? carry(Call, Now) : waitAt(Call, Now);
  }

  static bool storesArgument(const CallExpr &Call) {
    return addsToCollection(&Call) ||
           (isAssignment(&Call) &&
            (isTask(objectArgument(Call)->getType()) || isIn(Library::Std, *Call.getCalleeDecl())));
  }

  /// Whether the call is the only one that puts a task in the container, and does so once.
  bool isOnlyStore(const CallExpr &Call, const Expr &Container) const {
    const ValueDecl *Var = baseVariable(Container);
    if (!Var || !In.owns(*Var) || isa<ParmVarDecl>(Var)) return false;
    for (const Stmt *Outer = &Call; (Outer = In.parent(*Outer));)
      if (isLoopStatement(Outer) && In.scope(*Var).contains(In.span(*Outer))) return false;
    return llvm::none_of(In.uses(*Var), [&](const DeclRefExpr *Use) {
      return In.consumer(*Use) != &Call && addsToCollection(In.consumer(*Use));
    });
  }

  void carryIntoRace(const Expr &Value, const CallExpr &Call, Custody Now) {
    if (Call.getNumArgs() == 1 && (isTask(Value.getType()) || !Now.IsAmongOthers)) return;
    // A task that has timed out has left its work running already.
    if (Now.Hold == Grip::Held) Now.GivenUpAt = &Call;
    if (isNamed(Call.getDirectCallee(), {"when_each"})) return carry(Call, Now);
    if (!Value.isLValue()) Now = dropped(Now);
    if (Now.Source == Now.Holder) Now.Source = nullptr;
    if (Call.getNumArgs() == 1 || (Now.IsAmongOthers && !isa<DeclRefExpr>(Value)))
      return loseAmongOthers(Call, Now);
    for (const auto &[Index, Rival] : llvm::enumerate(Call.arguments())) {
      if (contains(*Rival, &Value)) continue;
      Now.Lost = {&Call, Index};
      resume(&Call, Now);
    }
  }

  /// A second race of the same tasks may be the one that takes the last of them.
  void loseAmongOthers(const CallExpr &Call, Custody Now) {
    if (Now.Lost.Call && Now.Lost.Call != &Call) return;
    Now.Lost = {&Call, std::nullopt};
    resume(&Call, Now);
  }

  // The paths, from one use of the holder to the next.

  void walk(const Stmt *From, const Custody &Now) {
    Waits.reset();
    const bool Leaves = In.flow(/*FollowsExceptions=*/false)
                            .walk(
                                {From}, [&](const Stmt &Node) { return pass(From, Node, Now); },
                                [&](const Stmt &Branch, const Expr &Condition) {
                                  return choose(Branch, Condition, Now);
                                });
    if (Leaves) leave(From, Now, Grip::Lost);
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
    if (Now.Lost.Call && contains(*Now.Lost.Call, &Use)) return false;
    if (const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(In.consumer(Use)))
      return Now.Lost.isDecided(In, *Element);
    const auto *Call = dyn_cast_or_null<CallExpr>(In.consumer(Use));
    const Expr *Object = Call ? objectArgument(*Call) : nullptr;
    if (!Object || !contains(*Object, &Use)) return false;
    if (storesArgument(*Call) || calls(Call, Library::Std, {"reserve", "size", "empty"}) ||
        calls(Call, Library::Runtime, {"token"}))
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
    if (Start && contains(*Start, &Node)) return false;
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
           (!leavesTaskAlone(Use, Now) && !(Now.Lost.Call && contains(*Now.Lost.Call, &Use)));
  }

  bool attendsIn(Body::Span Part, const Custody &Now) {
    if (!Waits) {
      Waits.emplace();
      for (const auto &[Position, Node] : llvm::enumerate(In.Nodes))
        if (attends(*Node, Now)) Waits->push_back(Position);
    }
    const auto Next = llvm::lower_bound(*Waits, Part.Begin);
    return Next != Waits->end() && *Next < Part.End;
  }

  bool attendsLater(const Custody &Now) {
    return attendsIn({Start ? In.span(*Start).End : 0, In.span(In.Root).End}, Now);
  }

  Flow::Turn choose(const Stmt &Branch, const Expr &Condition, const Custody &Now) {
    const Stmt *Whole = &Branch;
    for (const Stmt *Outer = nullptr; isa<Expr>(Whole) && (Outer = In.parent(*Whole));) {
      if (!isa<Expr, IfStmt>(Outer) && !isLoopStatement(Outer)) break;
      Whole = Outer;
    }
    const Race::Value Value = Now.Lost.evaluate(In, Now.Holder, Condition);
    if (Value.Kind == Race::Value::Known) return {true, Value.Number};
    if (isLoopStatement(Whole) && runsUntilDone(*Whole, Now)) return {true, 1};
    if (Value.Kind != Race::Value::Unrelated) return {!NeedsProof && !attendsLater(Now)};
    return {!NeedsProof || !mayFollowTask(*Whole, Condition, Now)};
  }

  /// A loop that looks at the task is taken to go on until that has ended, unless it counts the
  /// turns of a race.
  bool runsUntilDone(const Stmt &Loop, const Custody &Now) const {
    if (contains(Loop, Start) || (isa<ForStmt>(Loop) && Now.Lost.Winner && !Now.IsAmongOthers))
      return false;
    return llvm::any_of(In.nodesIn(Loop), [&](const Stmt *Node) {
      return namesVariable(*Node, Now.Holder) && !addsToCollection(In.consumer(*cast<Expr>(Node)));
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
    for (const Stmt *Outer = Start; Outer && !contains(*Outer, &Branch); Outer = In.parent(*Outer))
      if (isLoopStatement(Outer) || isa<IfStmt, SwitchStmt, ConditionalOperator>(Outer))
        return attendsLater(Now);
    return false;
  }

  // The end of a path.

  void leave(const Stmt *From, const Custody &Now, Grip Left) {
    // Once `main` is over, only another thread can go on with the work.
    const bool IsOnThread = calls(Start, Library::Runtime, {"run"});
    if (!In.Decl.isMain() || (!NeedsProof && (IsOnThread || !Now.GivenUpAt)))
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
          (isa_and_nonnull<ReturnStmt, CoreturnStmt>(From) && !contains(*Protected, From)))
        return false;
      return llvm::any_of(In.nodesIn(*Cleanup), [&](const Stmt *Node) {
        return attends(*Node, Now) || (NeedsProof && takesTime(*Node, Now));
      });
    });
  }

  bool isSettledByDestructor() const {
    const auto MayWait = [&](const VarDecl *Var) {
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
