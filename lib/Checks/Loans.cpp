#include "Loans.h"

#include "Library.h"
#include "Program.h"

namespace movenext {
using namespace clang;

void Loan::explain(Finding &To) const {
  if (!Use)
    To.note(Borrower->getLocation(), quoted(*Borrower) + " is declared here");
  else
    To.note(Use->getExprLoc(), quoted(*Borrower) + " uses it here, " +
                                   (IsCold ? "and does not start until it is awaited"
                                           : "which can be after its caller has gone on"));
}

/// Takes one expression apart, down to the calls that start tasks.
class Loans::Collector {
public:
  Collector(Loans &Owner, const Body &In) : Owner(Owner), P(Owner.P), In(In) {}

  llvm::SmallVector<Loan, 1> Found;

  void addTask(const Expr &Task, bool IsStarted) {
    const Expr &E = bare(Task);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(&E)) {
      addTask(*Choice->getTrueExpr(), IsStarted);
      addTask(*Choice->getFalseExpr(), IsStarted);
    } else if (const auto *List = dyn_cast<InitListExpr>(&E)) {
      for (const Expr *Element : List->inits())
        if (Element) addTask(*Element, IsStarted);
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E)) {
      if (Construct->getConstructor()->isCopyOrMoveConstructor() ||
          isClass(E.getType(), Library::Std, {"optional", "pair", "tuple"}))
        for (const Expr *Argument : Construct->arguments()) addTask(*Argument, IsStarted);
    } else if (const auto *Call = dyn_cast<CallExpr>(&E); Call && Call->getDirectCallee()) {
      if (calls(Call, Library::Std, {"move", "make_pair", "make_tuple"}))
        for (const Expr *Argument : Call->arguments()) addTask(*Argument, IsStarted);
      else if (isIn(Library::Runtime, *Call->getDirectCallee()))
        addRuntimeCall(*Call);
      else
        addCall(*Call, IsStarted);
    }
  }

private:
  Loans &Owner;
  Program &P;
  const Body &In;

  void add(std::optional<Referent> What, const Expr &Argument, Loan Terms) {
    // An object with no state is not missed.
    const CXXRecordDecl *Class = What ? What->Type->getAsCXXRecordDecl() : nullptr;
    if (!What || (Class && Class->hasDefinition() && Class->isEmpty())) return;
    Terms.What = *What;
    Terms.Argument =
        isa<CXXDefaultArgExpr>(Argument) ? Argument.getExprLoc() : Argument.getSourceRange();
    Found.push_back(Terms);
  }

  /// The task of a combinator stands for those that it was given.
  void addRuntimeCall(const CallExpr &Call) {
    if (!calls(&Call, Library::Runtime,
               {"run", "then", "for_each_async", "with_timeout", "when_all", "share", "start",
                "configure_await"}))
      return;
    const Expr *Object = objectArgument(Call);
    if (Object && !isTask(Object->getType())) return;
    // A builder's `start` has finished with its argument when it returns.
    if (!Object && calls(&Call, Library::Runtime, {"start"})) return;
    if (Object) addTask(*Object, /*IsStarted=*/true);
    if (calls(&Call, Library::Runtime, {"for_each_async"}) && Call.getArg(0)->isLValue())
      add(objectOf(In, *Call.getArg(0)), *Call.getArg(0),
          {{}, {}, Call.getDirectCallee(), nullptr, /*IsCertain=*/true, /*IsCold=*/false});
    const bool StartsLater = !calls(&Call, Library::Runtime, {"with_timeout"});
    for (const Expr *Argument : arguments(Call)) {
      addTask(*Argument, /*IsStarted=*/true);
      if (const Body *Lambda = P.bodyOf(closureOperator(Argument->getType())))
        addCaptures(*Lambda, Owner.lateUses(*Lambda, StartsLater), *Argument,
                    {{}, {}, &Lambda->Decl, nullptr, /*IsCertain=*/true, /*IsCold=*/false});
    }
  }

  void addCaptures(const Body &Lambda, const LateUses &Uses, const Expr &Closure, Loan Terms) {
    if (Lambda.Decl.getDeclContext()->getParent() != &In.Decl) return;
    for (const auto &[Var, Use] : Uses) {
      Terms.Use = Use;
      add(Var ? objectOf(In, *Var) : targetOf(In, *Use), Closure, Terms);
    }
  }

  void addCall(const CallExpr &Call, bool IsStarted) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (!isTask(Call.getType()) && !(Call.getType()->isVoidType() && P.isAsync(*Callee))) return;
    const Expr *Object = objectArgument(Call);
    bool IsCertain = true;
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Callee); Object && Method->isVirtual()) {
      const FunctionDecl *Exact = Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false);
      IsCertain = Exact;
      if (Exact) Callee = Exact;
    }

    const Body *Definition = P.bodyOf(Callee);
    if (!Definition && !P.isAsync(*Callee)) return;
    if (Definition) Callee = &Definition->Decl;
    const bool IsCold = !IsStarted && isCold(Call.getType());
    const LateUses *Uses = Definition ? &Owner.lateUses(*Definition, IsCold) : nullptr;
    Loan Terms{{}, {}, Callee, nullptr, IsCertain && Definition, IsCold};
    const auto IsKept = [&](const ValueDecl *Parameter) {
      return !Uses || (Terms.Use = Uses->lookup(Parameter));
    };

    for (const auto &[Parameter, Argument] : llvm::zip(Callee->parameters(), arguments(Call)))
      if (IsKept(Parameter)) add(boundTo(In, Parameter->getType(), *Argument), *Argument, Terms);
    if (!Object) return;
    if (closureOperator(Object->getType())) {
      // The calls of an async lambda do not need the closure itself.
      if (Uses) addCaptures(*Definition, *Uses, *Object, Terms);
    } else if (IsKept(nullptr)) {
      add(Object->getType()->isPointerType() ? targetOf(In, *Object) : objectOf(In, *Object),
          *Object, Terms);
    }
  }
};

llvm::SmallVector<Loan, 1> Loans::of(const Body &In, const Expr &Task, bool IsStarted) {
  Collector Parts(*this, In);
  Parts.addTask(Task, IsStarted);
  return std::move(Parts.Found);
}

void Loans::addOwnLateUses(const Body &Function, bool StartsLater, LateUses &To) {
  std::vector<std::pair<const ValueDecl *, const Expr *>> Mentions;
  for (const Stmt *Node : Function.Nodes)
    if (const std::optional<Referent> What = borrowedAt(Function, *Node))
      Mentions.emplace_back(What->Var, cast<Expr>(Node));
  if (Mentions.empty()) return;

  llvm::DenseSet<const Stmt *> Late;
  if (!StartsLater) {
    const Flow &Paths = Function.flow(/*FollowsExceptions=*/true);
    std::vector<const Stmt *> Pauses;
    Paths.walk({nullptr}, [&](const Stmt &Node) {
      if (Function.awaited(Node)) Pauses.push_back(&Node);
      return true;
    });
    // An await uses its own operand once more when it resumes.
    Late.insert_range(Pauses);
    Paths.walk(Pauses, [&](const Stmt &Node) { return Late.insert(&Node), true; });
    for (const auto &[Protected, Cleanup] : Function.Finallys)
      if (llvm::any_of(Function.nodesIn(*Protected), [&](auto *In) { return Late.contains(In); }))
        Late.insert_range(Function.nodesIn(*Cleanup));
  }
  for (const auto &[Var, Mention] : Mentions)
    if (const Stmt *Point = pointOfUse(Function, *Mention);
        Point && (StartsLater || Late.contains(Point)))
      To.insert({Var, Mention});
}

const Loans::LateUses &Loans::lateUses(const Body &Function, bool StartsLater) {
  const auto [Entry, IsNew] = Summaries.try_emplace({&Function, StartsLater});
  if (!IsNew) return Entry->second;

  // The entry stays empty meanwhile, which is what a recursive call finds.
  LateUses Uses;
  const auto PassOn = [&](ArrayRef<Loan> Lent) {
    for (const Loan &One : Lent)
      if (One.IsCertain && One.What.Kind == Referent::Borrowed)
        Uses.insert({One.What.Var, One.Use});
  };
  // A plain function that returns a cold task still runs at once.
  const bool IsCalledLater =
      StartsLater && (Function.IsAsync || !isCold(Function.Decl.getReturnType()));
  if (Function.IsAsync || IsCalledLater) addOwnLateUses(Function, IsCalledLater, Uses);
  for (const Expr *Await : Function.Awaits)
    PassOn(of(Function, *Function.awaited(*Await), /*IsStarted=*/true));
  for (const Stmt *Node : Function.Nodes)
    if (const Expr *Returned = returnedValue(*Node)) PassOn(of(Function, *Returned, !StartsLater));
  return Entry->second = std::move(Uses);
}

/// The initialiser of `task`, for the `return` in `auto task = f(); return task;`.
static const Expr *justDeclared(const Body &In, const Stmt &Return, const Expr &Value) {
  const auto *Move = dyn_cast<CXXConstructExpr>(&bare(Value));
  const auto *Var = Move ? dyn_cast_or_null<VarDecl>(baseVariable(*Move)) : nullptr;
  if (!Var || !In.owns(*Var) || isa<ParmVarDecl>(Var) ||
      In.scope(*Var).Begin != In.span(Return).Begin)
    return nullptr;
  return Var->getInit();
}

/// The local container in `return when_all(std::move(tasks));`, if it has only been filled, so that
/// nothing can have waited for its tasks.
static const ValueDecl *justFilled(const Body &In, const Expr &Value) {
  const CallExpr *All = calls(&bare(Value), Library::Runtime, {"when_all"});
  const CallExpr *Move = All && All->getNumArgs() == 1
                             ? calls(&bare(*All->getArg(0)), Library::Std, {"move"})
                             : nullptr;
  const ValueDecl *Tasks = Move ? baseVariable(*Move->getArg(0)) : nullptr;
  if (!Tasks || !In.owns(*Tasks)) return nullptr;
  const bool IsOnlyFilled = llvm::all_of(In.uses(*Tasks), [&](const DeclRefExpr *Use) {
    const Stmt *Call = In.consumer(*Use);
    return Call == Move || addsToCollection(Call) || calls(Call, Library::Std, {"reserve"});
  });
  return IsOnlyFilled ? Tasks : nullptr;
}

ArrayRef<Handover> Loans::handovers(const Body &In) {
  const auto [Entry, IsNew] = Handovers.try_emplace(&In);
  std::vector<Handover> &All = Entry->second;
  if (!IsNew) return All;
  const auto Add = [&](enum Handover::Kind Kind, const Expr &Task, const Expr &Last,
                       const ValueDecl *Holder = nullptr) {
    // A cold task that is dropped never runs.
    if (Kind >= Handover::Detached && isCold(bare(Task).getType())) return;
    if (bare(Task).getType()->isVoidType()) Kind = Handover::Detached;
    if (auto Lent = of(In, Task, /*IsStarted=*/false); !Lent.empty())
      All.push_back({Kind, &Task, &bare(Last), Holder, std::move(Lent)});
  };

  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&In.Decl))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      if (Member->isWritten() && Member->isMemberInitializer())
        Add(Handover::Stored, *Member->getInit(), *Member->getInit(), Member->getMember());
  for (const VarDecl *Var : In.Locals)
    if (const Expr *Init = Var->getInit()) Add(Handover::Stored, *Init, *Init, Var);
  for (const Stmt *Node : In.Nodes) {
    if (const Expr *Value = returnedValue(*Node)) {
      const Expr *Declared = justDeclared(In, *Node, *Value);
      Add(Handover::Returned, Declared ? *Declared : *Value, *Value);
      if (const ValueDecl *Tasks = justFilled(In, *Value))
        for (Handover &Earlier : All)
          if (Earlier.Kind == Handover::Stored && Earlier.Holder == Tasks)
            Earlier.Kind = Handover::Returned;
    }
    const auto *E = dyn_cast<Expr>(Node);
    if (!E || !isa<CallExpr, ExplicitCastExpr>(E) || !In.isDiscarded(*E)) continue;
    if (const auto *Cast = dyn_cast<CastExpr>(E)) {
      Add(Handover::Detached, *Cast->getSubExpr(), *E);
      continue;
    }
    const auto &Call = *cast<CallExpr>(E);
    const Expr *Object = objectArgument(Call);
    if (Object && calls(&Call, Library::Runtime, {"forget"})) {
      Add(Handover::Detached, *Object, Call);
    } else if (Object && (addsToCollection(&Call) ||
                          (isAssignment(&Call) && (isTask(Object->getType()) ||
                                                   isIn(Library::Std, *Call.getCalleeDecl()))))) {
      for (const Expr *Argument : arguments(Call))
        Add(Handover::Stored, *Argument, Call, baseVariable(*Object));
    } else {
      Add(Handover::Discarded, Call, Call);
    }
  }
  return All;
}

} // namespace movenext
