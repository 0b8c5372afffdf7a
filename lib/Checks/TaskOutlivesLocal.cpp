// A task that refers to a local, and a path to the end of that local's scope on which nothing could
// have waited for the task. Dropping a task does not stop it.

#include "Checks.h"
#include "Loans.h"

namespace movenext {
using namespace clang;
namespace {

class OutlivingCheck {
public:
  OutlivingCheck(Program &P, const Body &Function) : P(P), Function(Function) {}

  void check(const Handover &Place, const Loan &Lent) {
    const ValueDecl &Local = *Lent.What.Var;
    const ValueDecl *Holder = Place.Holder;
    if (Function.cleanedUpAt(Local) || (Holder && Function.cleanedUpAt(*Holder))) return;
    // A cold task that ends before the local does can never run after it.
    const bool EndsFirst = Holder && Function.owns(*Holder) &&
                           Function.scope(*Holder).End <= Function.scope(Local).End;
    if (Lent.IsCold && EndsFirst) return;

    bool Escapes = false;
    const Flow &Paths = Function.flow(/*FollowsExceptions=*/false);
    const bool Leaves = Paths.walk({Place.Last}, [&](const Stmt &Node) {
      const auto *Again = dyn_cast<DeclStmt>(&Node);
      Escapes |= Function.isOutside(Node, Local) ||
                 (Again && &Local != Holder && llvm::is_contained(Again->decls(), &Local));
      // The same call, made again in a loop, does not wait for its earlier task.
      if (!Function.has(Node) || Function.span(*Place.Last).contains(Function.span(Node)))
        return !Escapes;
      return !Escapes && !mayWait(Function, Node) && !watches(Node, Local) &&
             !(Holder && takesTask(Node, *Holder));
    });
    if (!Escapes && !Leaves) return;

    Finding &Found =
        P.warn(Warning::TaskOutlivesLocal, Lent.Argument.getBegin(),
               quoted(*Lent.Borrower) + " can go on using " + quoted(Local) +
                   " after it is destroyed; wait for the work on every path out of the "
                   "variable's scope, or let it own the value");
    Lent.explain(Found.mark(Lent.Argument));
    Found.note(Local.getLocation(), quoted(Local) + " is declared here");
  }

private:
  Program &P;
  const Body &Function;
  llvm::DenseMap<const Body *, bool> Waiters;

  /// Whether the node uses the task's holder in a way that may wait, or pass the duty on.
  bool takesTask(const Stmt &Node, const ValueDecl &Holder) const {
    const auto *Name = dyn_cast<DeclRefExpr>(&Node);
    const auto *Member = dyn_cast<MemberExpr>(&Node);
    if ((Name ? Name->getDecl() : Member ? Member->getMemberDecl() : nullptr) != &Holder)
      return false;
    const Stmt *Consumer = Function.consumer(cast<Expr>(Node));
    const auto *Move = dyn_cast_or_null<CXXConstructExpr>(Consumer);
    const bool IsReturned = Move && isa_and_nonnull<ReturnStmt>(Function.consumer(*Move));
    return !IsReturned && !addsToCollection(Consumer) &&
           !calls(Consumer, Library::Runtime, {"forget"});
  }

  /// Whether the node reads the local in a loop's condition, as in `while (!done)`.
  bool watches(const Stmt &Node, const ValueDecl &Local) const {
    const auto *Name = dyn_cast<DeclRefExpr>(&Node);
    if (!Name || (Name->getDecl() != &Local && !isClass(Name->getType(), Library::Std, {"atomic"})))
      return false;
    const Stmt *Outer = Name;
    while (isa_and_nonnull<Expr>(Outer)) Outer = Function.parent(*Outer);
    return isa_and_nonnull<WhileStmt, DoStmt>(Outer);
  }

  /// Whether the node may wait for, or drive, work that it did not start. An await can do so only
  /// through some variable.
  bool mayWait(const Body &In, const Stmt &Node) {
    if (const Expr *Operand = In.awaited(Node))
      return !calls(&bare(*Operand), Library::Runtime, {"delay", "emit"}) &&
             llvm::any_of(In.nodesIn(*Operand), [](const Stmt *Part) {
               const auto *Name = dyn_cast<DeclRefExpr>(Part);
               return isa<CXXThisExpr>(Part) || (Name && isa<VarDecl>(Name->getDecl()));
             });
    const auto *Call = dyn_cast<CallExpr>(&Node);
    if (!Call) return false;
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (!Callee) return true;
    if (isIn(Library::Runtime, *Callee))
      return isa<CXXMethodDecl>(Callee) && !addsToCollection(Call) &&
             !isNamed(Callee, {"forget", "token", "get_task"}) && !isAssignment(Call);
    if (P.AST.getSourceManager().isInSystemHeader(Callee->getLocation()))
      return Callee->getOverloadedOperator() == OO_Call ||
             isNamed(Callee, {"wait", "wait_for", "wait_until", "join", "acquire", "run", "poll",
                              "arrive_and_wait"}) ||
             (isNamed(Callee, {"get"}) && isa<CXXMethodDecl>(Callee) &&
              isClass(objectArgument(*Call)->getType(), Library::Std, {"future", "shared_future"}));
    if (isTask(Call->getType()) || P.isAsync(*Callee)) return false;
    const Body *Definition = P.bodyOf(Callee);
    if (!Definition) return true;
    if (!Waiters.try_emplace(Definition, false).second) return Waiters[Definition];
    const bool Waits = llvm::any_of(
        Definition->Nodes, [&](const Stmt *Inner) { return mayWait(*Definition, *Inner); });
    return Waiters[Definition] = Waits;
  }
};

} // namespace

void checkTaskOutlivesLocal(Program &P, const Body &Function) {
  OutlivingCheck Check(P, Function);
  for (const Handover &Place : P.loans().handovers(Function)) {
    // Returned and discarded tasks have checks of their own.
    if (Place.Kind != Handover::Stored && Place.Kind != Handover::Detached) continue;
    for (const Loan &Lent : Place.Loans)
      if (Lent.What.Kind == Referent::Local) Check.check(Place, Lent);
  }
}

} // namespace movenext
