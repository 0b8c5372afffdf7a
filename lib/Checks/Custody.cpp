#include "Custody.h"

#include "Library.h"
#include "Program.h"

namespace movenext {
using namespace clang;
namespace {

/// Whether the node's value has all of its operand's tasks in it.
bool wrapsOperand(const Stmt &Node) {
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&Node))
    return Construct->getConstructor()->isCopyOrMoveConstructor() ||
           isClass(Construct->getType(), Library::Std, {"optional", "pair", "tuple"});
  const auto *Cast = dyn_cast<ExplicitCastExpr>(&Node);
  return (Cast && !Cast->getType()->isVoidType()) || isa<InitListExpr, ConditionalOperator>(Node) ||
         calls(&Node, Library::Std, {"move", "forward", "make_pair", "make_tuple"}) ||
         calls(&Node, Library::Runtime,
               {"when_all", "share", "configure_await", "as_result", "join", "dispose_async"});
}

class Carrier {
public:
  Carrier(const TrailContext &Context, const Body &In, bool NeedsProof)
      : Context(Context), In(In), NeedsProof(NeedsProof) {}

  llvm::SmallVector<Landing, 1> Landings;

  void carry(const Expr &Value, Custody Now) {
    const Stmt *User = In.consumer(Value);
    if (!User) return;
    const auto *Cast = dyn_cast<CastExpr>(User);
    if (In.isDiscarded(Value) || (Cast && Cast->getCastKind() == CK_ToVoid)) {
      if (Value.isPRValue()) resume(&Value, Now.dropped());
    } else if (In.awaited(*User)) {
      waitAt(*cast<Expr>(User), Now);
    } else if (isa<ReturnStmt, CoreturnStmt>(User)) {
      Landings.push_back({Landing::Returned, User, Now});
    } else if (const auto *Declaration = dyn_cast<DeclStmt>(User)) {
      carryIntoVariable(Value, *Declaration, Now);
    } else if (isa<ArraySubscriptExpr>(User)) {
      carryElement(*cast<Expr>(User), cast<ArraySubscriptExpr>(User)->getIdx(), Now);
    } else if (wrapsOperand(*User) || isa<MemberExpr>(User)) {
      Now.IsAmongOthers |= isa<InitListExpr>(User) && cast<InitListExpr>(User)->getNumInits() > 1;
      carry(*cast<Expr>(User), Now);
    } else if (const auto *Call = dyn_cast<CallExpr>(User); Call && Call->getDirectCallee()) {
      const Expr *Object = objectArgument(*Call);
      if (Object && In.contains(*Object, &Value))
        carryThroughMethod(*Call, Now);
      else
        carryThroughArgument(Value, *Call, Now);
    }
  }

private:
  const TrailContext &Context;
  const Body &In;
  const bool NeedsProof;

  void resume(const Stmt *From, const Custody &Now) {
    Landings.push_back({Landing::RunsOn, From, Now});
  }
  void waitAt(const Expr &Wait, const Custody &Now) {
    Landings.push_back({Landing::Awaited, &Wait, Now});
  }

  void store(const Stmt &From, const ValueDecl *Holder, Custody Now) {
    Now.Holder = Holder;
    resume(&From, Now);
  }

  void carryIntoVariable(const Expr &Value, const DeclStmt &Declaration, Custody Now) {
    if (const auto *Loop = dyn_cast_or_null<CXXForRangeStmt>(In.parent(Declaration));
        Loop && Loop->getRangeStmt() == &Declaration) {
      Now.Source = Now.Holder;
      return store(Value, Loop->getLoopVariable(), Now);
    }
    for (const Decl *D : Declaration.decls()) {
      const auto *Var = dyn_cast<VarDecl>(D);
      if (!Var || !Var->getInit() || !In.contains(*Var->getInit(), &Value)) continue;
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
        resume(&Call, Now.dropped());
      else if (Call.isGLValue())
        carryElement(Call, arguments(Call).empty() ? nullptr : arguments(Call).front(), Now);
    } else if (!isIn(Library::Runtime, *Method)) {
      return;
    } else if (isNamed(Method, {"forget"})) {
      resume(&Call, Now.dropped());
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
    } else if (isNamed(Method, {"start", "next"})) {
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
    } else if (const Expr *Object = objectArgument(Call); Object && storesTask(Call)) {
      Now.IsAmongOthers = !isTask(Object->getType()) && !isOnlyStore(Call, *Object);
      store(Call, baseVariable(*Object), Now);
    } else if (const Body *Callee = Context.P.bodyOf(Call.getDirectCallee())) {
      for (const auto &[Parameter, Argument] :
           llvm::zip(Callee->Decl.parameters(), arguments(Call)))
        if (In.contains(*Argument, &Value)) carryThroughCallee(Call, *Callee, *Parameter, Now);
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

  /// Whether the call is the only one that puts a task in the container, and does so once.
  bool isOnlyStore(const CallExpr &Call, const Expr &Container) const {
    const ValueDecl *Var = baseVariable(Container);
    if (!Var || !In.owns(*Var) || isa<ParmVarDecl>(Var)) return false;
    for (const Stmt *Outer = &Call; (Outer = In.parent(*Outer));)
      if (isLoop(Outer) && In.scope(*Var).contains(In.span(*Outer))) return false;
    return llvm::none_of(In.uses(*Var), [&](const DeclRefExpr *Use) {
      return In.consumer(*Use) != &Call && addsToCollection(In.consumer(*Use));
    });
  }

  void carryIntoRace(const Expr &Value, const CallExpr &Call, Custody Now) {
    if (Call.getNumArgs() == 1 && (isTask(Value.getType()) || !Now.IsAmongOthers)) return;
    // A task that has timed out has left its work running already.
    if (Now.Hold == Grip::Held) Now.GivenUpAt = &Call;
    if (isNamed(Call.getDirectCallee(), {"when_each"})) return carry(Call, Now);
    if (!Value.isLValue()) Now = Now.dropped();
    if (Now.Source == Now.Holder) Now.Source = nullptr;
    if (Call.getNumArgs() == 1 || (Now.IsAmongOthers && !isa<DeclRefExpr>(Value)))
      return loseAmongOthers(Call, Now);
    for (const auto &[Index, Rival] : llvm::enumerate(Call.arguments())) {
      if (In.contains(*Rival, &Value)) continue;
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
};

} // namespace

Custody Custody::dropped() const {
  Custody Rest = *this;
  Rest.Holder = std::exchange(Rest.Source, nullptr);
  Rest.Hold = Grip::Held;
  return Rest;
}

llvm::SmallVector<Landing, 1> carryTask(const TrailContext &Context, const Body &In,
                                        const Expr &Value, const Custody &Now, bool NeedsProof) {
  Carrier Steps(Context, In, NeedsProof);
  Steps.carry(Value, Now);
  return std::move(Steps.Landings);
}

} // namespace movenext
