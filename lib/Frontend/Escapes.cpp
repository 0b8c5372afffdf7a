#include "Escapes.h"

#include "Types.h"
#include "Usage.h"

namespace movenext {
using namespace clang;

void HarmlessUses::visit(const Stmt *S) {
  if (const auto *E = dyn_cast<Expr>(S)) return visitExpr(E);
  // The conversions of a returned value are in the call that hands it over.
  if (const auto *Return = dyn_cast<CoreturnStmt>(S)) visitConversions(returnedValue(*Return));
  // The value of an expression statement, or of a loop's increment, is dropped.
  if (!isa<DeclStmt, ReturnStmt, CoreturnStmt, AsmStmt, CXXForRangeStmt>(S))
    for (const Stmt *Child : S->children()) Harmless.insert(Child);
}

void HarmlessUses::visitConversions(const Expr *Outer) {
  for (; Outer; Outer = stepInside(Outer)) visitExpr(Outer);
}

void HarmlessUses::inherit(const Expr *Parent, const Expr *Child) {
  if (isHarmless(Parent)) Harmless.insert(Child);
  if (isRead(Parent)) Read.insert(Child);
}

void HarmlessUses::read(const Expr *Operand) {
  Harmless.insert(Operand);
  Read.insert(Operand);
}

void HarmlessUses::visitExpr(const Expr *E) {
  if (const auto *Cast = dyn_cast<CastExpr>(E)) {
    if (Cast->getCastKind() == CK_LValueToRValue || Cast->getCastKind() == CK_ToVoid)
      read(Cast->getSubExpr());
    if (Cast->getCastKind() == CK_NoOp) inherit(E, Cast->getSubExpr());
  } else if (const auto *Paren = dyn_cast<ParenExpr>(E)) {
    inherit(E, Paren->getSubExpr());
  } else if (const auto *Full = dyn_cast<FullExpr>(E)) {
    inherit(E, Full->getSubExpr());
  } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    if (isa<FieldDecl>(Member->getMemberDecl()) && !Member->isArrow())
      inherit(E, Member->getBase());
  } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
    inherit(E, Element->getBase()->IgnoreImpCasts());
  } else if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(E);
             Size && !Size->isArgumentType()) {
    read(Size->getArgumentExpr());
  } else if (const auto *Unary = dyn_cast<UnaryOperator>(E);
             Unary && Unary->isIncrementDecrementOp()) {
    if (Unary->isPostfix() || isHarmless(E)) Harmless.insert(Unary->getSubExpr());
  } else if (const auto *Binary = dyn_cast<BinaryOperator>(E); Binary && !E->isTypeDependent()) {
    if (Binary->isCommaOp() || (Binary->isAssignmentOp() && isHarmless(E)))
      Harmless.insert(Binary->getLHS());
    if (Binary->isCommaOp()) inherit(E, Binary->getRHS());
  } else if (const auto *List = dyn_cast<InitListExpr>(E)) {
    // Visitors see a list as it was written, without its conversions.

    for (const Expr *Element : (List->isSemanticForm() ? List : List->getSemanticForm())->inits())
      visitConversions(Element);
  } else if (const auto *Copy = dyn_cast<CXXConstructExpr>(E)) {
    if (Copy->getNumArgs() == 1 && Copy->getConstructor()->isTrivial()) read(Copy->getArg(0));
  }
}

bool constructionEscapes(const ASTContext &AST, const Expr *Init) {
  const auto Escapes = [&](const Expr *Part) { return constructionEscapes(AST, Part); };
  if (isa_and_nonnull<CXXDefaultInitExpr>(Init)) return !Init->isEvaluatable(AST);
  if (!Init || Init->getType()->isScalarType()) return false;
  const Expr *Value = Init->IgnoreImplicit();
  if (const auto *Cast = dyn_cast<CastExpr>(Value)) return Escapes(Cast->getSubExpr());
  if (const auto *List = dyn_cast<InitListExpr>(Value))
    return llvm::any_of(List->inits(), Escapes) || Escapes(List->getArrayFiller());
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(Value))
    return !Construct->getConstructor()->isTrivial() && !isInStd(*Construct->getConstructor());
  // A function may return a copy of a trivially copyable object, so it cannot rely on the address.
  return !Value->getType().isTriviallyCopyableType(AST);
}

namespace {
/// Stops at a use of `this` that does more than read or write a member.
struct ThisFinder : ConstDynamicRecursiveASTVisitor {
  HarmlessUses Uses;
  llvm::DenseSet<const Expr *> Harmless;

  bool VisitStmt(const Stmt *S) override {
    Uses.visit(S);
    return !isa<LambdaExpr>(S);
  }
  bool VisitMemberExpr(const MemberExpr *Member) override {
    if (isa<FieldDecl>(Member->getMemberDecl()) &&
        (Uses.isHarmless(Member) || Member->getMemberDecl()->getType()->isReferenceType()))
      Harmless.insert(Member->getBase()->IgnoreImpCasts());
    return true;
  }
  bool VisitCXXThisExpr(const CXXThisExpr *This) override { return Harmless.contains(This); }
};
} // namespace

bool keepsAddressToItself(const ASTContext &AST, const Expr &Awaiter) {
  if (Awaiter.isLValue()) return true; // The machine holds only a reference.
  if (!isRelocatable(AST, Awaiter.getType()) || constructionEscapes(AST, &Awaiter)) return false;
  const DeclarationName Test(&AST.Idents.get("is_completed"));
  const auto IsDiscreet = [&](const CXXRecordDecl *Class) {
    return llvm::all_of(Class->lookup(Test), [](const NamedDecl *Found) {
      const auto *Method = dyn_cast<CXXMethodDecl>(Found);
      const Stmt *Body = Method ? Method->getBody() : nullptr;
      return Body && !Method->isVirtual() && !Method->isExplicitObjectMemberFunction() &&
             ThisFinder().TraverseStmt(Body);
    });
  };
  const CXXRecordDecl *Class = Awaiter.getType()->getAsCXXRecordDecl();
  return IsDiscreet(Class) && Class->forallBases(IsDiscreet);
}

} // namespace movenext
