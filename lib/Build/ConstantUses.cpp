#include "ConstantUses.h"
#include "movenext/IR/Runtime.h"

#include "llvm/Support/SaveAndRestore.h"

namespace movenext {
using namespace clang;
using ir::Text;
namespace {

class ConstantUseFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit ConstantUseFinder(const Definition &Function) : C(Function) {}

  ConstantUses Found;

  bool TraverseConstantExpr(const ConstantExpr *E) override { return enter(E->getSubExpr()); }
  bool TraverseTemplateArgumentLoc(const TemplateArgumentLoc &Argument) override {
    return Argument.getArgument().getKind() == TemplateArgument::Expression
               ? enter(Argument.getSourceExpression())
               : ConstDynamicRecursiveASTVisitor::TraverseTemplateArgumentLoc(Argument);
  }
  bool VisitStaticAssertDecl(const StaticAssertDecl *D) override { return add(D->getAssertExpr()); }
  bool VisitIfStmt(const IfStmt *If) override { return !If->isConstexpr() || add(If->getCond()); }
  bool VisitCaseStmt(const CaseStmt *Case) override { return add(Case->getLHS()); }
  bool VisitArrayTypeLoc(ArrayTypeLoc Array) override {
    return Array.getTypePtr()->isVariableArrayType() || add(Array.getSizeExpr());
  }
  bool VisitVarDecl(const VarDecl *Var) override {
    const bool IsConstant =
        Var->isConstexpr() || (Var->getInit() && !Var->getInit()->isValueDependent() &&
                               Var->isUsableInConstantExpressions(C.File.AST));
    return !IsConstant || add(Var->getInit());
  }

  bool TraverseStmt(const Stmt *S) override {
    const llvm::SaveAndRestore Inside(Whole);
    if (!Whole && Constants.contains(S)) Whole = cast<Expr>(S);
    if (isa_and_nonnull<LambdaExpr>(S)) Whole = nullptr;
    return ConstDynamicRecursiveASTVisitor::TraverseStmt(S);
  }

  bool VisitMemberExpr(const MemberExpr *Access) override {
    if (!Access->getMemberDecl()->isCXXInstanceMember() && !Access->isArrow())
      Statics[Access->getBase()->IgnoreImpCasts()] = Access->getOperatorLoc();
    return true;
  }
  bool VisitCallExpr(const CallExpr *Call) override {
    NotRead.insert(Call->getCallee());
    return true;
  }
  /// A member whose value a constant expression reads can only be static.
  bool VisitCXXDependentScopeMemberExpr(const CXXDependentScopeMemberExpr *Access) override {
    if (Access->isImplicitAccess()) return true;
    NotRead.insert(Access->getBase());
    if (!Access->isArrow() && !NotRead.contains(Access))
      Statics[Access->getBase()] = Access->getOperatorLoc();
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    const auto *Var = dyn_cast<VarDecl>(Name->getDecl());
    if (Whole && Var && !Name->isNonOdrUse() && Var->hasLocalStorage() &&
        !Var->getType()->isReferenceType() && !Var->getType()->isScalarType())
      Found[Var].push_back({Name, Whole, Statics.lookup(Name)});
    return true;
  }

private:
  const Definition &C;
  llvm::DenseSet<const Stmt *> Constants, NotRead;
  llvm::DenseMap<const Stmt *, SourceLocation> Statics;
  const Expr *Whole = nullptr; ///< The outermost constant expression around the node.

  bool add(const Expr *Constant) {
    if (Constant) Constants.insert(Constant);
    return true;
  }
  bool enter(const Expr *Constant) { return add(Constant) && TraverseStmt(Constant); }
};

} // namespace

ConstantUses findConstantUses(const Definition &Function) {
  ConstantUseFinder Finder(Function);
  Finder.TraverseStmt(&Function.Body);
  return std::move(Finder.Found);
}

void replaceConstantUses(FunctionContext &C, ir::Variable &Var, ArrayRef<ConstantUse> Uses) {
  for (const auto &[Name, Whole, BeforeStatic] : Uses) {
    const QualType Type = Whole->getType().getCanonicalType().getUnqualifiedType();
    const std::optional<llvm::APSInt> Value = Whole->isValueDependent() || !Type->isBuiltinType()
                                                  ? std::nullopt
                                                  : Whole->getIntegerConstantExpr(C.File.AST);
    if (Value)
      C.Code.replace(C.range(Whole->getSourceRange()),
                     "static_cast<" + Type.getAsString(C.File.AST.getPrintingPolicy()) + ">(" +
                         llvm::toString(*Value, 10) + ")");
    else if (BeforeStatic.isValid()) // Its class may have no constant objects.
      C.Code.replace(C.range({Name->getLocation(), BeforeStatic}),
                     "std::remove_cv_t<" + Text::typeOf(Var) + ">::");
    else
      C.Code.edit(C.at(Name->getLocation())).Instead =
          runtime::AnyObject + "<" + Text::typeOf(Var) + ">";
  }
}

} // namespace movenext
