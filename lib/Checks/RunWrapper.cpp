// A function that looks asynchronous, but only sends synchronous work to the pool.

#include "Analysis/Usage.h"
#include "Checks.h"

namespace movenext {
using namespace clang;

void checkRunWrapper(Program &P, const Body &Function) {
  const Expr *Sole = Function.soleExpression();
  if (!Sole || isLambdaCallOperator(&Function.Decl) || !isTask(Function.Decl.getReturnType()))
    return;
  const Expr *Awaited = Function.awaited(*writtenCore(Sole));
  const CallExpr *Run = calls(writtenCore(Awaited ? Awaited : Sole), Library::Runtime, {"run"});
  // With a scheduler, the function is there to say where the work runs.
  if (!Run || Run->getNumArgs() != 1 || isa<CXXMemberCallExpr>(Run)) return;
  const QualType Work = Run->getArg(0)->getType();
  const CXXMethodDecl *Operator = closureOperator(Work);
  const auto *Signature = (Operator ? Operator->getType() : Work)->getAs<FunctionType>();
  if (!Signature || isTask(Signature->getReturnType())) return;
  P.warn(Warning::RunWrapper, Run->getBeginLoc(),
         quoted(Function.Decl) +
             " only sends synchronous work to 'run', which takes a thread all "
             "the same; offer the synchronous function, and let callers choose");
}

} // namespace movenext
