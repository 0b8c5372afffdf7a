// A reference or pointer to a `thread_local`, used after an await. It still leads to the first
// thread's object, while the function may by then be on another.

#include "Checks.h"
#include "Loans.h"

namespace movenext {
using namespace clang;

static std::string describe(const Referent &Object) {
  return "the thread_local " + quoted(*Object.Var) +
         " is kept across an await, after which the function may be on another thread; ";
}

/// Looks for a use of `Var` after an await, while it has the value that `Binding` gave it.
static void check(Program &P, const Body &Function, const VarDecl &Var, const Expr &Value,
                  const Stmt &Binding) {
  const std::optional<Referent> Object =
      Var.isImplicit() ? targetOf(Function, Value) : boundTo(Function, Var.getType(), Value);
  if (!Object || Object->Kind != Referent::ThreadLocal) return;
  const auto UseAt = [&](const Stmt &Node) {
    const auto *Name = dyn_cast<DeclRefExpr>(&Node);
    return Name && Name->getDecl() == &Var ? Name : nullptr;
  };
  const auto Ends = [&](const Stmt &Node) {
    return Function.isOutside(Node, Var) || &Node == &Binding ||
           (UseAt(Node) && !Var.getType()->isReferenceType() && Function.mayRebind(*UseAt(Node)));
  };

  const Flow &Paths = Function.flow(/*FollowsExceptions=*/true);
  std::vector<const Stmt *> Pauses;
  const std::vector<const Stmt *> Resumed = Function.afterDisposals();
  Paths.walk({&Binding}, [&](const Stmt &Node) {
    if (Ends(Node)) return false;
    const bool IsPause = Function.awaited(Node) || llvm::is_contained(Resumed, &Node);
    if (IsPause) Pauses.push_back(&Node);
    return !IsPause;
  });
  const DeclRefExpr *Use = nullptr;
  const auto FindUse = [&](const Stmt &Node) {
    if (Use || Ends(Node)) return false;
    if (UseAt(Node) && pointOfUse(Function, *UseAt(Node))) Use = UseAt(Node);
    return true;
  };
  for (const Stmt *Pause : Pauses) FindUse(*Pause);
  Paths.walk(Pauses, FindUse);
  if (!Use) return;
  // A range-based `for` keeps an iterator.
  const Stmt *Loop = Var.isImplicit() ? Function.parent(*Function.consumer(Value)) : nullptr;
  const auto *For = dyn_cast_or_null<CXXForRangeStmt>(Loop);
  Finding &Found = P.warn(
      Warning::ThreadLocalAcrossAwait, (For ? For->getRangeInit() : &Value)->getBeginLoc(),
      (Var.getType()->isReferenceType() ? "a reference to " : "a pointer to ") + describe(*Object) +
          "name it again after the await, copy it, or use 'movenext::async_local'");
  Found.note(Pauses.front()->getBeginLoc(),
             Function.awaited(*Pauses.front())
                 ? "the await is here"
                 : "a variable's 'dispose_async()' is awaited before this");
  if (!For) Found.note(Use->getLocation(), quoted(Var) + " is used here");
}

/// A `thread_local` of a plain function is built only on the threads that pass its declaration.
static void checkEnclosingLocals(Program &P, const Body &Lambda) {
  llvm::DenseSet<const VarDecl *> Reported;
  Lambda.flow(/*FollowsExceptions=*/true)
      .walk(std::vector<const Stmt *>(Lambda.Awaits.begin(), Lambda.Awaits.end()),
            [&](const Stmt &Node) {
              const auto *Name = dyn_cast<DeclRefExpr>(&Node);
              const auto *Var = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
              const auto *Owner = Var ? dyn_cast<FunctionDecl>(Var->getDeclContext()) : nullptr;
              if (Owner && !isAsync(*Owner) && Var->getTLSKind() != VarDecl::TLS_None &&
                  Var->getInit() && !Var->getInit()->isValueDependent() &&
                  !Var->hasConstantInitialization() && Reported.insert(Var).second)
                P.warn(Warning::ThreadLocalAcrossAwait, Name->getLocation(),
                       "after an await, this may run on a thread that has not built the "
                       "thread_local " +
                           quoted(*Var) + "; declare it in the lambda, or outside any function");
              return true;
            });
}

void checkThreadLocalAcrossAwait(Program &P, const Body &Function) {
  if (!Function.IsAsync || (Function.Awaits.empty() && Function.Disposed.empty())) return;
  if (Function.Decl.getParentFunctionOrMethod()) checkEnclosingLocals(P, Function);
  for (const VarDecl *Var : Function.Locals) {
    if (const Expr *Init = Var->getInit())
      check(P, Function, *Var, *Init, *Init->IgnoreParenCasts());
    if (!Var->getType()->isPointerType()) continue;
    for (const DeclRefExpr *Use : Function.uses(*Var))
      if (const auto *Store = dyn_cast<BinaryOperator>(Function.parent(*Use));
          Store && Store->getOpcode() == BO_Assign && Store->getLHS() == Use)
        check(P, Function, *Var, *Store->getRHS(), *Store);
  }
  for (const Expr *Await : Function.Awaits)
    for (const Loan &Lent : P.loans().of(Function, *Function.awaited(*Await), /*IsStarted=*/true))
      if (Lent.IsCertain && Lent.What.Kind == Referent::ThreadLocal)
        Lent.explain(P.warn(Warning::ThreadLocalAcrossAwait, Lent.Argument.getBegin(),
                            "a reference to " + describe(Lent.What) + "pass a copy"));
}

} // namespace movenext
