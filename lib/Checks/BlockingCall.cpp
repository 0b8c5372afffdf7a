// A call that blocks the thread, inside a function that could have paused instead.

#include "Checks.h"

namespace movenext {
using namespace clang;
namespace {

bool isFuture(QualType Type) { return isClass(Type, Library::Std, {"future", "shared_future"}); }

/// Goes through the function in order, and keeps track of the tasks that may be known to have
/// finished. A task counts as one with the container, copy or source that it came from.
class BlockingCheck {
public:
  BlockingCheck(Program &P, const Body &Function) : P(P), Function(Function) {}

  void run() {
    for (const Stmt *Node : Function.Nodes) {
      if (const Expr *Operand = Function.awaited(*Node)) {
        noteAwait(*Node, *Operand);
      } else if (const auto *Call = dyn_cast<CallExpr>(Node)) {
        check(*Call);
        noteCall(*Call);
      }
    }
  }

private:
  Program &P;
  const Body &Function;
  /// For each variable, the code in which its task may be known to have finished.
  llvm::DenseMap<const ValueDecl *, Body::Span> Finished;

  /// The variable that the task first came from, or null.
  const ValueDecl *origin(const Expr &Task) const {
    const ValueDecl *Var = baseVariable(Task);
    for (unsigned Steps = 0; Var && Function.owns(*Var) && Steps < 8; ++Steps) {
      const Expr *Init = isa<ParmVarDecl>(Var) ? nullptr : cast<VarDecl>(Var)->getInit();
      const auto *Call = Init ? dyn_cast<CallExpr>(&bare(*Init)) : nullptr;
      // Any other method that gives a task starts a new one.
      if (Call && Call->isPRValue() && (isTask(Call->getType()) || isFuture(Call->getType())) &&
          !isNamed(Call->getDirectCallee(), {"get_task", "get_future", "share"}))
        break;
      const ValueDecl *Source = Init ? baseVariable(*Init) : nullptr;
      if (!Source) break;
      Var = Source;
    }
    return Var;
  }

  void markFinished(const ValueDecl *Var, Body::Span Where) {
    if (!Var) return;
    Body::Span &Known = Finished[Var];
    if (Known.End < Where.End) Known = Where;
  }

  void noteAwait(const Stmt &Await, const Expr &Operand) {
    Body::Span After = {Function.span(Await).End, Function.span(Function.Root).End};
    for (const Stmt *Inner = &Await; const Stmt *Outer = Function.parent(*Inner); Inner = Outer)
      if (const auto *If = dyn_cast<IfStmt>(Outer);
          If && If->getThen() == Inner && !If->getElse()) {
        After.End = Function.span(*If).End;
        break;
      }
    for (const Stmt *Node : Function.nodesIn(Operand))
      if (isa<DeclRefExpr, MemberExpr>(Node)) markFinished(origin(cast<Expr>(*Node)), After);
  }

  void noteCall(const CallExpr &Call) {
    const Expr *Object = objectArgument(Call);
    if (!Object) return;
    const Body::Span After = {Function.span(Call).End, Function.span(Function.Root).End};
    const FunctionDecl *Callee = Call.getDirectCallee();
    const bool IsWait = isNamed(Callee, {"get", "wait"}) &&
                        (isTask(Object->getType()) || isFuture(Object->getType()));
    const bool Finishes =
        IsWait || isNamed(Callee, {"is_completed", "status", "wait_for", "wait_until", "set_result",
                                   "try_set_result", "set_exception", "try_set_exception",
                                   "set_canceled", "try_set_canceled", "set_value"});
    if (Finishes || (isAssignment(&Call) && isFinished(*Call.getArg(1))))
      markFinished(origin(*Object), After);
    else if (isAssignment(&Call) && isTask(Object->getType()))
      Finished.erase(origin(*Object));
  }

  /// Whether a task is ready when it is made, or an await gives or picks it, as one on `when_each`
  /// or `when_any` does.
  bool startsFinished(const Expr &Task) const {
    const Expr &Core = bare(Task);
    const auto IsAwait = [&](const Stmt *Node) { return Function.awaited(*Node); };
    return isReadyTask(Core) || IsAwait(&Core) ||
           (Core.isGLValue() && llvm::any_of(Function.nodesIn(Core), IsAwait));
  }

  bool isFinished(const Expr &Task) const {
    if (startsFinished(Task)) return true;
    const ValueDecl *Var = origin(Task);
    if (!Var) return false;
    const Body::Span Known = Finished.lookup(Var), Place = Function.span(Task);
    if (Known.Begin <= Place.End && Place.Begin < Known.End) return true;
    // A continuation is handed the finished task.
    if (isa<ParmVarDecl>(Var))
      return isLambdaCallOperator(&Function.Decl) && isTask(Var->getType());
    const Expr *Init = Function.owns(*Var) ? cast<VarDecl>(Var)->getInit() : nullptr;
    return Init && startsFinished(*Init);
  }

  Finding &warn(const CallExpr &Call, const Twine &Mend) {
    return P
        .warn(Warning::BlockingCall, Call.getExprLoc(),
              quoted(*Call.getDirectCallee()) +
                  " blocks the thread inside an async function, "
                  "which stalls other work and can deadlock; " +
                  Mend)
        .mark(Call.getSourceRange());
  }

  void checkTask(const CXXMemberCallExpr &Call, const Expr &Task) {
    Finding &Found = warn(Call, "await the task");
    const auto *Member = dyn_cast<MemberExpr>(Call.getCallee());
    // Unlike `wait`, an await throws the task's exception.
    if (!Member || Member->isImplicitAccess() || Member->isArrow() ||
        !isNamed(Call.getDirectCallee(), {"get"}))
      return;
    const Stmt *Outer = Function.consumer(Call);
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Outer);
    const bool IsPostfix =
        isa<MemberExpr, CXXMemberCallExpr, ArraySubscriptExpr, UnaryOperator>(Outer) ||
        (Operator && !Operator->isInfixBinaryOp());
    Found.fix({FixItHint::CreateInsertion(Task.getBeginLoc(), IsPostfix ? "(await " : "await "),
               FixItHint::CreateReplacement({Member->getOperatorLoc(), Call.getEndLoc()},
                                            IsPostfix ? ")" : "")});
  }

  void check(const CallExpr &Call) {
    const FunctionDecl *Callee = Call.getDirectCallee();
    if (const auto *Method = dyn_cast<CXXMemberCallExpr>(&Call)) {
      const Expr &Object = *Method->getImplicitObjectArgument();
      const QualType Type = Method->getObjectType();
      const bool IsWait = isNamed(Callee, {"get", "wait"});
      if (IsWait && isClass(Type, Library::Runtime, {"task", "shared_task"}) && !isFinished(Object))
        checkTask(*Method, Object);
      else if (IsWait && isFuture(Type) && !isFinished(Object))
        warn(Call, "complete a 'movenext::task_source' instead, or call it inside 'movenext::run'");
      else if (isNamed(Callee, {"join"}) && isClass(Type, Library::Std, {"thread", "jthread"}))
        warn(Call,
             "start the work with 'movenext::run(movenext::long_running, ...)', and await it");
    } else if (calls(&Call, Library::Std, {"sleep_for"})) {
      warn(Call, "use 'await movenext::delay'")
          .fix({FixItHint::CreateReplacement(Call.getCallee()->getSourceRange(),
                                             "await movenext::delay")});
    } else if (calls(&Call, Library::Std, {"sleep_until"}) ||
               (isNamed(Callee, {"sleep", "usleep", "nanosleep"}) && Callee->isExternC())) {
      warn(Call, "use 'await movenext::delay'");
    }
  }
};

} // namespace

void checkBlockingCall(Program &P, const Body &Function) {
  if (Function.IsAsync) BlockingCheck(P, Function).run();
}

} // namespace movenext
