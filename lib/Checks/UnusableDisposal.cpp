// A variable's `dispose_async` has to be callable as the machine will call it, and to give
// something that can be awaited.

#include "Checks.h"

namespace movenext {
using namespace clang;

static bool isTrueType(QualType Constant) {
  const auto *Class = cast<ClassTemplateSpecializationDecl>(Constant->getAsCXXRecordDecl());
  return Class->getTemplateArgs()[1].getAsIntegral().getBoolValue();
}

void checkUnusableDisposal(Program &P, const Body &Function) {
  for (const VarDecl *Var : Function.Disposed) {
    const QualType Type = P.AST.getBaseElementType(Var->getType());
    if (Type->isDependentType() || isBroken(Type)) continue;
    const QualType Traits =
        instantiateTraits(P.File.Sema, "disposal_traits", Type, Var->getLocation());
    if (Traits.isNull()) continue;
    const QualType Answer = memberType(P.File.Sema, Traits, "awaitable", Var->getLocation());
    if (!Answer.isNull() && isTrueType(Answer)) continue;
    Finding &Error =
        P.refuse(Var->getLocation(),
                 "the 'dispose_async' of " + P.quoted(Type.getUnqualifiedType()) +
                     " is awaited when this variable's scope is left, but " +
                     (!Answer.isNull() ? "its result is not awaitable; return a 'movenext::task<>'"
                                       : "it cannot be called with no argument, or with a "
                                         "'std::exception_ptr'"));
    if (const CXXMethodDecl *Member = findMethod(Type->getAsCXXRecordDecl(), "dispose_async"))
      Error.note(Member->getLocation(), "it is declared here");
  }
}

} // namespace movenext
