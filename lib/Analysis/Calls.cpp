#include "Calls.h"

namespace movenext {
using namespace clang;

static bool takesObjectFirst(const CallExpr &Call) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
  return Method && isa<CXXOperatorCallExpr>(Call) && !Method->isExplicitObjectMemberFunction();
}

const Expr *objectArgument(const CallExpr &Call) {
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
    return Member->getImplicitObjectArgument();
  return takesObjectFirst(Call) ? Call.getArg(0) : nullptr;
}

ArrayRef<const Expr *> arguments(const CallExpr &Call) {
  return ArrayRef(Call.getArgs(), Call.getNumArgs()).drop_front(takesObjectFirst(Call));
}

bool mayThrow(const FunctionDecl *Function, llvm::function_ref<bool(const FunctionDecl &)> Callee) {
  if (!Function) return true;
  const auto *Type = Function->getType()->getAs<FunctionProtoType>();
  const bool IsNoexcept =
      Type && !isUnresolvedExceptionSpec(Type->getExceptionSpecType()) && Type->isNothrow();
  return !IsNoexcept && !Function->isTrivial() && !Function->hasAttr<NoThrowAttr>() &&
         Callee(*Function);
}

bool mayThrow(const Stmt &Node, llvm::function_ref<bool(const FunctionDecl &)> Callee) {
  if (const auto *Call = dyn_cast<CallExpr>(&Node))
    return mayThrow(Call->getDirectCallee(), Callee);
  if (const auto *Build = dyn_cast<CXXConstructExpr>(&Node))
    return mayThrow(Build->getConstructor(), Callee);
  return isa<CXXThrowExpr, CXXNewExpr>(Node);
}

} // namespace movenext
