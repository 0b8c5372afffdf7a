// A function that only awaits one task, and could return that task and have no frame of its own.

#include "Analysis/Usage.h"
#include "Checks.h"
#include "Referents.h"

namespace movenext {
using namespace clang;

/// Whether the node gives the task something that would be gone if the function returned at once.
static bool needsFrame(const Body &Function, const Stmt &Node) {
  const auto IsOwn = [](const std::optional<Referent> &Object) {
    return Object && (Object->Kind == Referent::Local || Object->Kind == Referent::Temporary);
  };
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node))
    return llvm::any_of(Lambda->captures(), [&](const LambdaCapture &Capture) {
      return Capture.getCaptureKind() == LCK_ByRef &&
             IsOwn(objectOf(Function, *Capture.getCapturedVar()));
    });
  const auto *Call = dyn_cast<CallExpr>(&Node);
  if (!Call || !isTask(Call->getType())) return false;
  // The runtime's functions take what they keep by value, or move from it.
  const bool IsRuntime = Call->getCalleeDecl() && isIn(Library::Runtime, *Call->getCalleeDecl()) &&
                         !calls(Call, Library::Runtime, {"when_any", "for_each_async"});
  // A by-value parameter may also own the object, as a shared_ptr does.
  const auto Lends = [&](const Expr *Value) {
    if (!Value || (!Value->isGLValue() && !isView(Value->getType()))) return false;
    const auto *Base = dyn_cast_or_null<ParmVarDecl>(baseVariable(*Value));
    return IsOwn(objectOf(Function, *Value)) || IsOwn(targetOf(Function, *Value)) ||
           (Base && Base->getType()->isRecordType() && !isView(Base->getType()));
  };
  return Lends(objectArgument(*Call)) || (!IsRuntime && llvm::any_of(arguments(*Call), Lends));
}

void checkTailAwait(Program &P, const Body &Function) {
  // The calls of an async lambda keep its captures alive, and those of a plain one do not.
  if (!Function.IsAsync || Function.Awaits.size() != 1 || !Function.Disposed.empty() ||
      isLambdaCallOperator(&Function.Decl))
    return;
  const Expr *Sole = Function.soleExpression();
  const Expr &Await = *Function.Awaits.front(), &Task = bare(*Function.awaited(Await));
  if (!Sole || writtenCore(Sole) != &Await || !isa<CallExpr>(Task) || !Task.isPRValue() ||
      !isClass(Task.getType(), Library::Runtime, {"task"}) ||
      !ASTContext::hasSameType(Task.getType(), Function.Decl.getReturnType()) ||
      llvm::any_of(Function.Nodes, [&](const Stmt *Node) { return needsFrame(Function, *Node); }))
    return;
  P.warn(Warning::TailAwait, Await.getBeginLoc(),
         quoted(Function.Decl) + " only awaits this task; without [[async]] it could return the "
                                 "task itself, and need no frame");
}

} // namespace movenext
