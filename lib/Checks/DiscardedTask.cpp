// A statement that makes a task and drops it: the forgotten await.

#include "Checks.h"

namespace movenext {
using namespace clang;

void checkDiscardedTask(Program &P, const Body &Function) {
  for (const Stmt *Node : Function.Nodes) {
    const auto *Call = dyn_cast<CallExpr>(Node);
    if (!Call || !Call->isPRValue() || !Function.isDiscarded(*Call)) continue;
    const QualType Type = Call->getType();
    const bool IsInert =
        isCold(Type) || isClass(Type, Library::Runtime, {"emission", "schedule_awaiter"});
    if (!IsInert && !isTask(Type) && !isClass(Type, Library::Runtime, {"configured_awaiter"}))
      continue;
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    const SourceLocation Begin = Call->getBeginLoc();
    const bool IsStream = isClass(Type, Library::Runtime, {"stream"});
    Finding &Found = P.warn(Warning::DiscardedTask, Begin,
                            IsStream  ? "this stream is never read, so its function never runs"
                            : IsInert ? "this call does nothing unless it is awaited"
                                      : "this task is not awaited, so the code after it runs "
                                        "before it has finished");
    Found.mark(Call->getSourceRange());

    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
    const bool IsInfix = Operator && Operator->isInfixBinaryOp();
    if (Function.IsAsync && !IsStream && !IsInfix &&
        !isa<ConditionalOperator>(Function.consumer(*Call)))
      Found.fix({FixItHint::CreateInsertion(Begin, "await ")});
    if (!IsInert && findMethod(Class, "forget"))
      Found.note(Begin, "call '.forget()' on it if it is meant to run on its own");
  }
}

} // namespace movenext
