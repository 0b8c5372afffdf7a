#include "Order.h"

namespace movenext {
using namespace clang;

OverloadedOperatorKind operatorOf(const Expr &Core) {
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Core))
    return Binary->isPtrMemOp() ? OO_ArrowStar
                                : BinaryOperator::getOverloadedOperator(Binary->getOpcode());
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Core)) return Operator->getOperator();
  return isa<ArraySubscriptExpr>(Core) ? OO_Subscript : OO_None;
}

static bool runsRightToLeft(const Stmt &Node) {
  return isa<Expr>(Node) && CXXOperatorCallExpr::isAssignmentOp(operatorOf(cast<Expr>(Node)));
}

Operands operandsInOrder(const Expr &Core) {
  Operands Result = operandsOf(Core);
  if (runsRightToLeft(Core)) std::reverse(Result.begin(), Result.end());
  return Result;
}

llvm::SmallVector<const Stmt *, 4> childrenInOrder(const Stmt &Parent) {
  llvm::SmallVector<const Stmt *, 4> Result(Parent.children());
  if (runsRightToLeft(Parent)) std::reverse(Result.begin(), Result.end());
  return Result;
}

bool isSequenced(const Expr &Core) {
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&Core))
    return Construct->isListInitialization();
  if (const auto *New = dyn_cast<CXXNewExpr>(&Core))
    return New->getInitializationStyle() == CXXNewInitializationStyle::Braces;
  const OverloadedOperatorKind Operator = operatorOf(Core);
  if (Operator == OO_Subscript) return operandsOf(Core).size() == 2;
  return isa<AbstractConditionalOperator>(Core) || runsRightToLeft(Core) ||
         llvm::is_contained(
             {OO_LessLess, OO_GreaterGreater, OO_ArrowStar, OO_Comma, OO_AmpAmp, OO_PipePipe},
             Operator);
}

} // namespace movenext
