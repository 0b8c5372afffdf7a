#include "Forks.h"

#include "Calls.h"
#include "Expressions.h"
#include "Types.h"

namespace movenext {
using namespace clang;

/// An override may be a plain function.
static const CallExpr *callOfAsync(const Expr *Value) {
  const auto *Call = Value ? dyn_cast<CallExpr>(writtenCore(Value)) : nullptr;
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  return Callee && isAsync(*Callee) && isRuntimeType(Callee->getReturnType(), "task") &&
                 !(Method && Method->isVirtual())
             ? Call
             : nullptr;
}

/// Whether some temporary runs the user's code after the call, as one that holds a lock does. A
/// parameter has moved into the callee by then.
static bool hasAftermath(const Stmt *Node, const CallExpr &Call) {
  if (!Node) return false;
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Node))
    return hasAftermath(Default->getExpr(), Call);
  const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(Node);
  if (Bound && !endsQuietly(Bound->getType()) && !llvm::is_contained(arguments(Call), Bound))
    return true;
  return llvm::any_of(Node->children(), [&](const Stmt *Part) { return hasAftermath(Part, Call); });
}

static bool onlyMakesLastCall(const LambdaExpr &Lambda) {
  if (Lambda.isGenericLambda()) return false;
  if (isAsync(*Lambda.getCallOperator())) return true;
  const CompoundStmt *Body = Lambda.getCompoundStmtBody();
  const CallExpr *Call =
      Body->size() == 1 ? callOfAsync(returnedValue(*Body->body_front())) : nullptr;
  return Call && !hasAftermath(Call, *Call);
}

namespace {

class ForkFinder {
public:
  explicit ForkFinder(const Definition &Function) : Function(Function) {}

  Forks run() {
    for (const FunctionDecl *Instance : Function.knownBodies()) visit(writtenBody(*Instance));
    Forks Found;
    for (const auto &[Lambda, Holds] : Jobs)
      if (Holds) Found.Jobs.push_back({Lambda.first, Lambda.second});
    if (Found.Jobs.empty()) return Found;
    for (const auto &[Await, Holds] : LastCalls)
      if (Holds || Tasks.contains(Await)) (Holds ? Found.LastCalls : Found.Joins).insert(Await);
    return Found;
  }

private:
  const Definition &Function;
  std::map<std::pair<ir::TokenIndex, ir::TokenIndex>, bool> Jobs;
  std::map<ir::TokenIndex, bool> LastCalls;
  llvm::DenseSet<ir::TokenIndex> Tasks;

  void visit(const Stmt *Node) {
    if (!Node || isa<LambdaExpr>(Node) || leavesOperandUnevaluated(*Node)) return;
    if (const CallExpr *Run = calls(Node, Library::Runtime, {"run"})) visitRun(*Run);
    if (const Expr *Operand = awaitOperand(*Node, Function.File.AST)) {
      const ir::TokenIndex Await = Function.at(Node->getBeginLoc());
      LastCalls.try_emplace(Await, true).first->second &=
          callOfAsync(Operand) || calls(writtenCore(Operand), Library::Runtime, {"when_all"});
      if (isRuntimeType(Operand->getType(), "task")) Tasks.insert(Await);
    }
    for (const Stmt *Part : Node->children()) visit(Part);
  }

  void visitRun(const CallExpr &Run) {
    if (Run.getDirectCallee()->isCXXClassMember() || Run.getNumArgs() == 0) return;
    const auto *Lambda = dyn_cast<LambdaExpr>(Run.getArg(Run.getNumArgs() - 1)->IgnoreImplicit());
    if (!Lambda) return;
    const ir::TokenRange Range = Function.range(Lambda->getSourceRange());
    Jobs.try_emplace({Range.First, Range.Last}, true).first->second &= onlyMakesLastCall(*Lambda);
  }
};

} // namespace

Forks findForks(const Definition &Function) {
  if (!isRuntimeType(Function.Decl.getReturnType(), "task")) return {};
  return ForkFinder(Function).run();
}

} // namespace movenext
