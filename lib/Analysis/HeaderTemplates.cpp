#include "HeaderTemplates.h"

#include "Expressions.h"

namespace movenext {
using namespace clang;

/// Whether a call binds no reference to a converted argument, whatever the arguments are.
static bool takesArgumentsAsTheyAre(const NamedDecl *Candidate, bool HasTemplateArguments) {
  const FunctionDecl *Function = Candidate->getUnderlyingDecl()->getAsFunction();
  const FunctionTemplateDecl *Template =
      Function ? Function->getDescribedFunctionTemplate() : nullptr;
  return Function && llvm::all_of(Function->parameters(), [&](const ParmVarDecl *Parameter) {
           const QualType Type = Parameter->getType().getNonPackExpansionType();
           if (!Type->isReferenceType())
             return !Parameter->hasDefaultArg() || Type->isScalarType() || Type->isRecordType();
           const auto *Deduced = Type.getNonReferenceType()->getAs<TemplateTypeParmType>();
           const bool IsDeduced =
               Deduced && Template && !HasTemplateArguments &&
               Deduced->getDepth() == Template->getTemplateParameters()->getDepth();
           return !Parameter->hasDefaultArg() &&
                  (IsDeduced ||
                   (Type->isLValueReferenceType() &&
                    !Type.getNonReferenceType().isConstQualified() && !Type->isDependentType()));
         });
}

bool mayHideTemporary(const Expr &Core) {
  if (!hasDependentPart(Core)) return false;
  if (isa<DeclRefExpr, DependentScopeDeclRefExpr, OverloadExpr, MemberExpr, CXXThisExpr, LambdaExpr,
          PackExpansionExpr, UnaryExprOrTypeTraitExpr>(Core))
    return false;
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(&Core))
    return Member->isArrow() && !Member->isImplicitAccess() &&
           !Member->getBaseType()->isPointerType();
  const auto *Call = dyn_cast<CallExpr>(&Core);
  const auto *Set =
      Call && !isa<CXXOperatorCallExpr>(Call) ? dyn_cast<OverloadExpr>(Call->getCallee()) : nullptr;
  const auto *Lookup = dyn_cast_or_null<UnresolvedLookupExpr>(Set);
  if (!Set || (Lookup && Lookup->requiresADL())) return true;
  return !llvm::all_of(Set->decls(), [&](const NamedDecl *Candidate) {
    return takesArgumentsAsTheyAre(Candidate, Set->hasExplicitTemplateArgs());
  });
}

} // namespace movenext
