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

/// Whether it is a class of the user's that has a destructor.
static bool mindsItsEnd(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && Class->hasDefinition() && !isIn(Library::Std, *Class) &&
         !isIn(Library::Runtime, *Class) && Class->hasUserDeclaredDestructor() &&
         Class->getDestructor() && Class->getDestructor()->isUserProvided();
}

/// The function that a call runs, and whether no override can run instead.
static std::pair<const FunctionDecl *, bool> exactCallee(const CallExpr &Call) {
  const auto [Callee, Object, Arguments, IsForwarded] = invocationOf(Call);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (!Object || !Method || !Method->isVirtual()) return {Callee, true};
  if (IsForwarded) return {Callee, false};
  const FunctionDecl *Exact = Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false);
  return {Exact ? Exact : Method, Exact};
}

static bool callsArguments(const CallExpr &Call) {
  return calls(&Call, Library::Runtime, {"run", "then", "for_each_async", "with_timeout"});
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
      else
        addCall(*Call, IsStarted);
      // The task of a combinator stands for those that it was given.
      if (!isCombinator(*Call)) return;
      if (const Expr *Object = objectArgument(*Call)) addTask(*Object, /*IsStarted=*/true);
      for (const Expr *Argument : arguments(*Call)) addTask(*Argument, /*IsStarted=*/true);
    }
  }

  void addCall(const CallExpr &Call, bool IsStarted) {
    if (isIn(Library::Runtime, *Call.getDirectCallee())) return addRuntimeCall(Call);
    auto [Callee, IsCertain] = exactCallee(Call);
    if (!isTask(Call.getType()) && !(Call.getType()->isVoidType() && P.isAsync(*Callee))) return;
    const Body *Definition = P.bodyOf(Callee);
    if (!Definition && !P.isAsync(*Callee)) return;
    if (Definition) Callee = &Definition->Decl;
    const bool IsCold = !IsStarted && isCold(Call.getType());
    addArguments(Call, *Callee, Definition ? &Owner.lateUses(*Definition, IsCold) : nullptr,
                 {{}, {}, Callee, nullptr, IsCertain && Definition, IsCold});
  }

  /// With no `Uses`, the callee may keep anything.
  void addArguments(const CallExpr &Call, const FunctionDecl &Callee, const LateUses *Uses,
                    const Loan &Terms) {
    const Invocation Parts = invocationOf(Call);
    const auto AddUses = [&](const ValueDecl *Parameter, const Expr &Argument, auto Whole) {
      if (!Uses) return add(Whole(), Argument, Terms);
      for (const LateUse &Late : *Uses) {
        if (Late.Var != Parameter) continue;
        // A forwarded holder of another type has other slots.
        const bool IsConverted =
            Parts.IsForwarded && !Late.Via.Path.empty() &&
            (!Parameter || !ASTContext::hasSameUnqualifiedType(
                               Parameter->getType().getNonReferenceType(), Argument.getType()));
        if (!Late.Via)
          add(Whole(), Argument, usedAt(Late, Terms));
        else if (!IsConverted)
          addHeld(originOf(In, Argument, Late.Via), Late.Via.Type, Argument, usedAt(Late, Terms));
      }
    };
    for (const auto &[Parameter, Argument] : llvm::zip(Callee.parameters(), Parts.Arguments))
      AddUses(Parameter, *Argument, [&, Type = Parameter->getType(), Value = Argument] {
        return Parts.IsForwarded ? forwardedTo(In, Type, *Value) : boundTo(In, Type, *Value);
      });
    const Expr *Object = Parts.Object;
    if (!Object) return;
    if (closureOperator(Object->getType())) {
      // The calls of an async lambda do not need the closure itself.
      if (Uses) addCaptures(Callee, *Uses, *Object, Terms);
      return;
    }
    if (watchesObject(Callee)) return;
    AddUses(nullptr, *Object, [&] {
      if (Object->getType()->isPointerType()) return targetOf(In, *Object);
      if (!Parts.IsForwarded) return objectOf(In, *Object);
      const QualType Class = cast<CXXMethodDecl>(Callee).getFunctionObjectParameterReferenceType();
      return forwardedTo(In, Class, *Object);
    });
  }

  void addCaptures(const FunctionDecl &Lambda, const LateUses &Uses, const Expr &Closure,
                   const Loan &Terms) {
    if (Lambda.getDeclContext()->getParent() != &In.Decl) return;
    for (const LateUse &Late : Uses) {
      if (!Late.Via)
        add(Late.Var ? capturedBy(In, Lambda, *Late.Var) : thisOf(In), Closure,
            usedAt(Late, Terms));
      else if (Late.Var)
        addHeld(originOf(In, *Late.Var, Late.Via), Late.Via.Type, Closure, usedAt(Late, Terms));
    }
  }

  /// What a call of a plain function, or of a callable, reaches through the slots of its operands.
  void addSlotsUsedBy(const CallExpr &Call) {
    const auto [Callee, IsCertain] = exactCallee(Call);
    if (!Callee || !IsCertain) return;
    const Loan Terms{{}, {}, Callee, &Call, /*IsCertain=*/true, /*IsCold=*/false};
    if (const Expr *Object = invocationOf(Call).Object;
        Object && isCallable(Object->getType()) && Callee->getOverloadedOperator() == OO_Call)
      if (const auto Source = originOf(In, *Object, {{}, Object->getType()});
          Source && !Source->Value)
        addHeld(Source, Object->getType(), *Object, Terms);
    const Body *Definition = P.bodyOf(Callee);
    if (!Definition || Definition->IsAsync) return;
    LateUses Uses = Owner.lateUses(*Definition, /*StartsLater=*/true);
    llvm::erase_if(Uses, [](const LateUse &Late) { return !Late.Via; });
    addArguments(Call, Definition->Decl, &Uses, Terms);
  }

private:
  Loans &Owner;
  Program &P;
  const Body &In;

  /// The lambdas whose captures are being added, since one may capture itself.
  llvm::SmallPtrSet<const Body *, 2> Open;

  /// An async member of an owner is abandoned when its object is gone.
  bool watchesObject(const FunctionDecl &Callee) const {
    const auto *Method = dyn_cast<CXXMethodDecl>(&Callee);
    return Method && !Method->isTemplated() && P.isAsync(Callee) &&
           isOwner(P.File.Sema, Method->getFunctionObjectParameterType(), Method->getLocation());
  }

  static Loan usedAt(const LateUse &Late, Loan Terms) {
    Terms.Use = Late.Use;
    Terms.IsIdle = !Late.Use;
    return Terms;
  }

  /// A callable in a slot lends what its lambda captures.
  void addHeld(const std::optional<Origin> &Source, QualType Type, const Expr &Argument,
               const Loan &Terms) {
    if (!Source) return;
    if (!Source->Value || !isCallable(Type) || Type->isReferenceType())
      return add(heldFrom(In, Type, *Source), Argument, Terms);
    const Body *Lambda = P.bodyOf(closureOperator(Source->Value->getType()));
    if (!Lambda || !Open.insert(Lambda).second) return;
    addCaptures(Lambda->Decl, Owner.lateUses(*Lambda, /*StartsLater=*/true), Argument, Terms);
    Open.erase(Lambda);
  }

  void add(std::optional<Referent> What, const Expr &Argument, Loan Terms) {
    if (!What) return;
    // An object with no state is not missed.
    if (const CXXRecordDecl *Class = What->Type->getAsCXXRecordDecl();
        Class && Class->hasDefinition() && Class->isEmpty() && !What->Via) {
      if (!mindsItsEnd(What->Type)) return;
      Terms.Use = nullptr;
      Terms.IsIdle = true;
    }
    Terms.What = *What;
    Terms.IsCertain &= !Terms.IsIdle;
    Terms.Argument =
        isa<CXXDefaultArgExpr>(Argument) ? Argument.getExprLoc() : Argument.getSourceRange();
    Found.push_back(Terms);
  }

  static bool isCombinator(const CallExpr &Call) {
    // A loop's `run` and a builder's `start` have finished with their argument when they return.
    if (const Expr *Object = objectArgument(Call))
      return isTask(Object->getType()) &&
             calls(&Call, Library::Runtime,
                   {"then", "share", "start", "configure_await", "as_result"});
    return callsArguments(Call) ||
           calls(&Call, Library::Runtime, {"when_all", "when_any", "when_each"});
  }

  void addRuntimeCall(const CallExpr &Call) {
    if (!isCombinator(Call) || !callsArguments(Call)) return;
    if (calls(&Call, Library::Runtime, {"for_each_async"}) && Call.getArg(0)->isLValue())
      add(objectOf(In, *Call.getArg(0)), *Call.getArg(0),
          {{}, {}, Call.getDirectCallee(), &Call, /*IsCertain=*/true, /*IsCold=*/false});
    const bool StartsLater = !calls(&Call, Library::Runtime, {"with_timeout"});
    for (const Expr *Argument : arguments(Call))
      if (const Body *Lambda = P.bodyOf(closureOperator(Argument->getType())))
        addCaptures(Lambda->Decl, Owner.lateUses(*Lambda, StartsLater), *Argument,
                    {{}, {}, &Lambda->Decl, nullptr, /*IsCertain=*/true, /*IsCold=*/false});
  }
};

llvm::SmallVector<Loan, 1> Loans::of(const Body &In, const Expr &Task, bool IsStarted) {
  Collector Parts(*this, In);
  Parts.addTask(Task, IsStarted);
  return std::move(Parts.Found);
}

llvm::SmallVector<Loan, 1> Loans::madeBy(const Body &In, const CallExpr &Call, bool IsStarted) {
  Collector Parts(*this, In);
  Parts.addCall(Call, IsStarted);
  return std::move(Parts.Found);
}

llvm::SmallVector<const Body *, 1> Loans::calleesOf(const CallExpr &Call) {
  llvm::SmallVector<const Body *, 1> Callees;
  if (callsArguments(Call))
    for (const Expr *Argument : arguments(Call))
      Callees.push_back(P.bodyOf(closureOperator(Argument->getType())));
  else
    Callees.push_back(P.bodyOf(exactCallee(Call).first));
  llvm::erase(Callees, nullptr);
  return Callees;
}

llvm::SmallVector<Loan, 1> Loans::passedTo(const Body &In, const CallExpr &Call, const Body &Callee,
                                           const Loan &Inner) {
  Collector Parts(*this, In);
  LateUses Uses;
  if (Inner.Use || Inner.IsIdle) Uses.push_back({Inner.What.Var, Inner.What.Via, Inner.Use});
  Loan Terms = Inner;
  Terms.IsCertain &= exactCallee(Call).second;
  if (!callsArguments(Call)) Parts.addArguments(Call, Callee.Decl, &Uses, Terms);
  for (const Expr *Argument : arguments(Call))
    if (callsArguments(Call) && closureOperator(Argument->getType()) == &Callee.Decl)
      Parts.addCaptures(Callee.Decl, Uses, *Argument, Terms);
  return std::move(Parts.Found);
}

void Loans::note(LateUses &To, LateUse Added) {
  auto *const Known = llvm::find_if(
      To, [&](const LateUse &Late) { return Late.Var == Added.Var && Late.Via == Added.Via; });
  if (Known == To.end())
    To.push_back(std::move(Added));
  else if (!Known->Use)
    Known->Use = Added.Use;
}

/// A reference that a function never touches can be there only to say that its object is alive.
void Loans::addIdleLoans(const Body &Function, LateUses &To) {
  llvm::SmallPtrSet<const ValueDecl *, 8> Touched;
  for (const Stmt *Node : Function.Nodes)
    if (const std::optional<Referent> What = borrowedAt(Function, *Node);
        What && pointOfUse(Function, *cast<Expr>(Node)))
      Touched.insert(What->Var);
  const auto Add = [&](const ValueDecl *Var, QualType Type) {
    if (!Touched.contains(Var) && mindsItsEnd(Type)) note(To, {Var, {}, nullptr});
  };
  for (const ParmVarDecl *Parameter : Function.Decl.parameters())
    if (Parameter->getType()->isPointerOrReferenceType())
      Add(Parameter, Parameter->getType()->getPointeeType());
  if (const std::optional<Referent> Object = thisOf(Function)) Add(nullptr, Object->Type);
  if (!isLambdaCallOperator(&Function.Decl)) return;
  for (const LambdaCapture &Capture : cast<CXXMethodDecl>(Function.Decl).getParent()->captures())
    if (Capture.getCaptureKind() == LCK_ByRef)
      Add(Capture.getCapturedVar(), Capture.getCapturedVar()->getType().getNonReferenceType());
}

void Loans::addOwnLateUses(const Body &Function, bool StartsLater, LateUses &To) {
  std::vector<std::pair<LateUse, const Stmt *>> Mentions;
  for (const Stmt *Node : Function.Nodes) {
    if (const std::optional<Referent> What = borrowedAt(Function, *Node))
      Mentions.emplace_back(LateUse{What->Var, What->Via, cast<Expr>(Node)},
                            pointOfUse(Function, *cast<Expr>(Node)));
    const auto *Call = dyn_cast<CallExpr>(Node);
    if (!Call) continue;
    Collector Parts(*this, Function);
    Parts.addSlotsUsedBy(*Call);
    for (const Loan &One : Parts.Found)
      if (One.What.Via && One.Use)
        Mentions.emplace_back(LateUse{One.What.Var, One.What.Via, Call}, Call);
  }
  if (Mentions.empty()) return;

  llvm::DenseSet<const Stmt *> Late;
  if (!StartsLater) {
    const Flow &Paths = Function.flow(/*FollowsExceptions=*/true);
    std::vector<const Stmt *> Pauses = Function.afterDisposals();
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
  for (const auto &[Mention, Point] : Mentions)
    if (Point && (StartsLater || Late.contains(Point))) note(To, Mention);
}

const Loans::LateUses &Loans::lateUses(const Body &Function, bool StartsLater) {
  const auto [Entry, IsNew] = Summaries.try_emplace({&Function, StartsLater});
  if (!IsNew) return Entry->second;

  // The entry stays empty meanwhile, which is what a recursive call finds.
  LateUses Uses;
  const auto PassOn = [&](ArrayRef<Loan> Lent) {
    for (const Loan &One : Lent)
      if ((One.IsCertain || One.IsIdle) && One.What.Kind == Referent::Borrowed)
        note(Uses, {One.What.Var, One.What.Via, One.Use});
  };
  // A plain function that returns a cold task still runs at once.
  const bool IsCalledLater =
      StartsLater && (Function.IsAsync || !isCold(Function.Decl.getReturnType()));
  if (Function.IsAsync || IsCalledLater) addOwnLateUses(Function, IsCalledLater, Uses);
  for (const Expr *Await : Function.Awaits)
    PassOn(of(Function, *Function.awaited(*Await), /*IsStarted=*/true));
  for (const Stmt *Node : Function.Nodes)
    if (const Expr *Returned = returnedValue(*Node)) PassOn(of(Function, *Returned, !StartsLater));
  for (const Handover &Place : Function.IsAsync ? handovers(Function) : ArrayRef<Handover>())
    if (Place.Holder && (Function.isAwaited(*Place.Holder) || Function.waitsAtEndOf(*Place.Holder)))
      PassOn(Place.Loans);
  if (!Function.Awaits.empty() || IsCalledLater) addIdleLoans(Function, Uses);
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
  const auto Add = [&](enum Handover::Kind Kind, const Expr &Task,
                       const ValueDecl *Holder = nullptr) {
    // A cold task that is dropped never runs.
    if (Kind == Handover::Dropped && isCold(bare(Task).getType())) return;
    if (bare(Task).getType()->isVoidType()) Kind = Handover::Dropped;
    if (auto Lent = of(In, Task, /*IsStarted=*/false); !Lent.empty())
      All.push_back({Kind, &Task, Holder, std::move(Lent)});
  };

  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&In.Decl))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      if (Member->isWritten() && Member->isMemberInitializer())
        Add(Handover::Stored, *Member->getInit(), Member->getMember());
  for (const VarDecl *Var : In.Locals)
    if (const Expr *Init = Var->getInit()) Add(Handover::Stored, *Init, Var);
  for (const Stmt *Node : In.Nodes) {
    if (const Expr *Value = returnedValue(*Node)) {
      const Expr *Declared = justDeclared(In, *Node, *Value);
      Add(Handover::Returned, Declared ? *Declared : *Value);
      if (const ValueDecl *Tasks = justFilled(In, *Value))
        for (Handover &Earlier : All)
          if (Earlier.Kind == Handover::Stored && Earlier.Holder == Tasks)
            Earlier.Kind = Handover::Returned;
    }
    const auto *E = dyn_cast<Expr>(Node);
    if (!E || !isa<CallExpr, ExplicitCastExpr>(E) || !In.isDiscarded(*E)) continue;
    if (const auto *Cast = dyn_cast<CastExpr>(E)) {
      Add(Handover::Dropped, *Cast->getSubExpr());
      continue;
    }
    const auto &Call = *cast<CallExpr>(E);
    const Expr *Object = objectArgument(Call);
    if (Object && calls(&Call, Library::Runtime, {"forget"})) {
      Add(Handover::Dropped, *Object);
    } else if (Object && storesTask(Call)) {
      for (const Expr *Argument : arguments(Call))
        Add(Handover::Stored, *Argument, baseVariable(*Object));
    } else {
      Add(Handover::Dropped, Call);
    }
  }
  return All;
}

} // namespace movenext
