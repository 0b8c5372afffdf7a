// An object with `dispose_async` that ends where nothing awaits that: in a plain function, as a
// temporary, or inside a standard wrapper.

#include "Analysis/Disposal.h"
#include "Checks.h"

namespace movenext {
using namespace clang;
namespace {

/// Follows an object through its uses, for what they do about its end.
class Attendance {
public:
  explicit Attendance(Program &P) : P(P) {}

  void follow(const Body &In, const ValueDecl &Var) {
    if (!Seen.insert({&In, &Var}).second) return;
    // An error may have lost a use, and a template does not say what its calls are.
    MayBeEnded |= hasLostUse(P, In, Var) || (In.Decl.isTemplated() && !In.uses(Var).empty());
    for (const DeclRefExpr *Use : In.uses(Var)) follow(In, *Use, Var);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&In.Decl))
      MayBeEnded |= isa<ParmVarDecl>(Var) && Constructor->getNumCtorInitializers();
  }

  void follow(const Body &In, const Expr &Object) {
    const Stmt *User = In.consumer(Object);
    if (const auto *Call = dyn_cast_or_null<CallExpr>(User)) return follow(In, Object, *Call);
    if (isa_and_nonnull<ArraySubscriptExpr, UnaryOperator, ConditionalOperator>(User))
      return follow(In, *cast<Expr>(User));
    const auto *Cast = dyn_cast_or_null<ExplicitCastExpr>(User);
    if (Cast && !Cast->getType()->isVoidType()) return follow(In, *Cast);
    if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(User))
      return follow(In, Object, *Declaration);
    // It is returned, thrown, or given to a constructor or an aggregate.
    MayBeEnded |= User && !Cast && !isa<MemberExpr>(User) && !In.isDiscarded(Object);
  }

  /// A stream needs closing only once it has been started.
  bool isMissed(QualType Type) const {
    return !MayBeEnded && (IsStarted || !isClass(Type, Library::Runtime, {"stream"}));
  }

private:
  Program &P;
  llvm::DenseSet<std::pair<const Body *, const ValueDecl *>> Seen;
  bool MayBeEnded = false, IsStarted = false;

  void follow(const Body &In, const DeclRefExpr &Use, const ValueDecl &Var) {
    const auto *Lambda = dyn_cast_or_null<LambdaExpr>(In.consumer(Use));
    const Body *Inside = Lambda ? P.bodyOf(Lambda->getCallOperator()) : nullptr;
    if (Inside && captureOf(Inside->Decl, &Var))
      follow(*Inside, Var);
    else
      follow(In, Use);
  }

  void follow(const Body &In, const Expr &Object, const DeclStmt &Declaration) {
    const auto *Loop = dyn_cast_or_null<CXXForRangeStmt>(In.parent(Declaration));
    for (const Decl *D : Declaration.decls()) {
      const auto *Var = dyn_cast<VarDecl>(D);
      if (!Var || !Var->getInit() || !In.contains(*Var->getInit(), &Object)) continue;
      if (!Loop || !Var->isImplicit())
        follow(In, *Var);
      else if (!Object.getType()->isRecordType() || !isDisposable(P.File.Sema, Object.getType()))
        follow(In, *Loop->getLoopVariable());
    }
  }

  void follow(const Body &In, const Expr &Object, const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    const Expr *Receiver = objectArgument(Call);
    if (Callee && Receiver && In.contains(*Receiver, &Object))
      return followMethod(In, Call, *cast<CXXMethodDecl>(Callee));
    const Body *Inside = P.bodyOf(Callee);
    if (!Callee || Object.isXValue() ||
        calls(&Call, Library::Std, {"move", "forward", "ref", "swap", "exchange"}) ||
        In.awaited(Call)) {
      const auto TakesOver = [&](const Expr *Argument) {
        return In.contains(*Argument, &Object) && !Argument->getType().isConstQualified();
      };
      MayBeEnded |= !Callee || llvm::any_of(arguments(Call), TakesOver);
    }
    // A function that is out of sight can wait for it only if it gives a task.
    if (!Inside) {
      MayBeEnded |= isTask(Call.getType());
      return;
    }
    for (const auto &[Parameter, Argument] : llvm::zip(Inside->Decl.parameters(), arguments(Call)))
      if (In.contains(*Argument, &Object)) follow(*Inside, *Parameter);
  }

  void followMethod(const Body &In, const CallExpr &Call, const CXXMethodDecl &Method) {
    if (isIn(Library::Std, Method) && !isNamed(&Method, {"release", "swap"})) {
      if (Call.isGLValue() || Call.getType()->isPointerType()) follow(In, Call);
      MayBeEnded |= isNamed(&Method, {"begin"});
    } else if (calls(&Call, Library::Runtime, {"next"})) {
      // A loop is taken to read the stream to its end.
      IsStarted = true;
      for (const Stmt *Outer = &Call; Outer; Outer = In.parent(*Outer)) MayBeEnded |= isLoop(Outer);
    } else {
      MayBeEnded |=
          Method.getRefQualifier() == RQ_RValue ||
          isNamed(&Method, {"dispose_async", "close", "join", "detach", "release", "swap"});
    }
  }
};

/// The type of what a standard wrapper owns, or else null.
QualType wrappedIn(QualType Type) {
  return isClass(Type, Library::Std, {"optional", "unique_ptr", "array", "vector", "deque", "list"})
             ? firstTypeArgument(Type)
             : QualType();
}

void checkVariable(Program &P, const Body &Function, const VarDecl &Var) {
  if (!mayBeDisposed(Var) || Function.disposes(Var)) return;
  const QualType Wrapped = wrappedIn(Var.getType());
  const QualType Type = Wrapped.isNull() ? Var.getType() : Wrapped;
  if (!isDisposable(P.File.Sema, Type)) return;
  Attendance Uses(P);
  Uses.follow(Function, Var);
  if (!Uses.isMissed(Type)) return;
  const std::string Name = Var.getDeclName() ? quoted(Var) : "this " + P.quoted(Var.getType());
  const bool IsGroup = isClass(Type, Library::Runtime, {"task_group"});
  P.warn(Warning::MissedDisposal, Var.getLocation(),
         Wrapped.isNull()
             ? Name + " is destroyed without its 'dispose_async()', since " +
                   quoted(Function.Decl) + " is not async; mark that [[async]], or " +
                   (IsGroup ? "join or detach the group" : "call the member and wait for it")
             : "the " + P.quoted(Type) + " in " + Name +
                   " is destroyed without its 'dispose_async()'; await that in a [[finally]], or "
                   "give the object a variable of its own in an async function");
}

void checkTemporary(Program &P, const Body &Function, const Expr &Value) {
  const bool IsDropped = Value.isPRValue() && &bare(Value) == &Value && Function.isDiscarded(Value);
  if ((!IsDropped && !isa<MaterializeTemporaryExpr>(Value)) ||
      !isDisposable(P.File.Sema, Value.getType()) ||
      calls(&bare(Value), Library::Runtime, {"when_each"})) // Closing that waits for nothing.
    return;
  Attendance Uses(P);
  Uses.follow(Function, Value);
  if (!Uses.isMissed(Value.getType())) return;
  P.warn(Warning::MissedDisposal, Value.getBeginLoc(),
         "this temporary " + P.quoted(Value.getType().getUnqualifiedType()) +
             " is destroyed without its 'dispose_async()'; give it a variable that is not a "
             "reference" +
             (Function.IsAsync ? "" : ", in an async function"))
      .mark(Value.getSourceRange());
}

} // namespace

void checkMissedDisposal(Program &P, const Body &Function) {
  if (P.isFaulty(Function)) return;
  for (const ParmVarDecl *Parameter : Function.Decl.parameters())
    checkVariable(P, Function, *Parameter);
  for (const VarDecl *Var : Function.Locals) checkVariable(P, Function, *Var);
  for (const Stmt *Node : Function.Nodes)
    if (const auto *Value = dyn_cast<Expr>(Node)) checkTemporary(P, Function, *Value);
}

} // namespace movenext
