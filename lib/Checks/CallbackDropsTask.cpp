// A lambda that returns a task, given to something that throws its result away.

#include "Checks.h"

namespace movenext {
using namespace clang;

/// Whether the type is `std::function<void(...)>`, or a wrapper of the same shape.
static bool isVoidCallback(QualType Type) {
  const QualType Signature = firstTypeArgument(Type);
  const auto *Function = Signature.isNull() ? nullptr : Signature->getAs<FunctionProtoType>();
  return Function && Function->getReturnType()->isVoidType();
}

static void check(Program &P, const Expr &Argument, const std::string &Receiver) {
  const auto *Copy = dyn_cast<CXXConstructExpr>(&bare(Argument));
  const Expr &Closure = Copy && Copy->getNumArgs() == 1 ? *Copy->getArg(0) : Argument;
  const CXXMethodDecl *Operator = closureOperator(Closure.getType());
  if (!Operator) return;
  const QualType Result = Operator->getReturnType();
  if (!isTask(Result) && !isRuntimeType(Result, "task")) return;
  P.warn(Warning::CallbackDropsTask, Closure.getBeginLoc(),
         Receiver + " drops the task that this lambda returns, so " +
             (isCold(Result) ? "it never runs" : "nothing waits for it") +
             "; use a callback that returns the task, or make the lambda '-> void'");
}

void checkCallbackDropsTask(Program &P, const Body &Function) {
  for (const Stmt *Node : Function.Nodes) {
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(Node)) {
      const QualType Type = Construct->getType().getUnqualifiedType();
      if (Construct->getNumArgs() &&
          (isVoidCallback(Type) || isClass(Type, Library::Std, {"thread", "jthread"})))
        check(P, *Construct->getArg(0), P.quoted(Type));
    } else if (isAssignment(Node)) {
      const auto &Call = *cast<CallExpr>(Node);
      if (isVoidCallback(Call.getArg(0)->getType()))
        check(P, *Call.getArg(1), P.quoted(Call.getArg(0)->getType()));
    } else if (addsToCollection(Node)) {
      const auto &Call = *cast<CXXMemberCallExpr>(Node);
      const QualType Element = firstTypeArgument(Call.getObjectType());
      // `push_back` has a construction for its argument, which is reported by itself.
      if (!Element.isNull() && isVoidCallback(Element) && Call.getNumArgs() == 1)
        check(P, *Call.getArg(0), P.quoted(Element));
    } else if (const CallExpr *Loop = calls(Node, Library::Std, {"for_each", "for_each_n"})) {
      check(P, *Loop->getArg(Loop->getNumArgs() - 1), quoted(*Loop->getDirectCallee()));
    }
  }
}

} // namespace movenext
