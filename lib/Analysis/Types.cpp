#include "Types.h"

#include "Parse/Syntax.h"

namespace movenext {
using namespace clang;

bool isInRuntime(const Decl &D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *Scope = D.getDeclContext(); Scope; Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope)) Outermost = Namespace;
  return Outermost && Outermost->getName() == "movenext";
}

bool isRuntimeType(QualType Type, StringRef Name) {
  const NamedDecl *Class = Type->getAsCXXRecordDecl();
  if (const auto *Dependent = Type.getCanonicalType()->getAs<TemplateSpecializationType>();
      !Class && Dependent)
    Class = Dependent->getTemplateName().getAsTemplateDecl();
  if (!Class || !Class->getIdentifier() || Class->getName() != Name) return false;
  const auto *Scope = dyn_cast<NamespaceDecl>(Class->getDeclContext());
  return Scope && Scope->getName() == "movenext";
}

bool hasDestructor(QualType Type) {
  if (Type.isDestructedType()) return true;
  const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition()) return false;
  if (Class->isLambda() && Class->capture_size() && isAsync(*Class->getLambdaCallOperator()))
    return true;
  return llvm::any_of(Class->fields(),
                      [](const FieldDecl *Field) { return hasDestructor(Field->getType()); }) ||
         llvm::any_of(Class->bases(),
                      [](const CXXBaseSpecifier &Base) { return hasDestructor(Base.getType()); });
}

bool isRelocatable(const ASTContext &AST, QualType Type) {
  if (Type->isDependentType() || Type.isVolatileQualified()) return false;
  const CXXRecordDecl *Class = Type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Type.isTriviallyCopyableType(AST) && !hasDestructor(Type) &&
         (!Class || Class->canPassInRegisters());
}

bool hasImmediateConstructor(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition()) return false;
  return llvm::any_of(Class->getDefinition()->decls(), [](const Decl *Member) {
    if (const auto *Inherited = dyn_cast<UsingShadowDecl>(Member))
      Member = Inherited->getTargetDecl();
    const FunctionDecl *Function = Member->getAsFunction();
    return isa_and_nonnull<CXXConstructorDecl>(Function) && Function->isConsteval();
  });
}

bool isMovable(Sema &S, QualType Type) {
  CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition()) return true;
  const CXXConstructorDecl *Move = S.LookupMovingConstructor(Class, 0);
  return Move && !Move->isDeleted() && Move->getAccess() == AS_public;
}

bool lacksDefaultConstructor(Sema &S, const Type &Object) {
  CXXRecordDecl *Class = Object.getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || Class->isDependentContext()) return false;
  const CXXConstructorDecl *Default = S.LookupDefaultConstructor(Class);
  return !Default || Default->isDeleted();
}

bool hasExplicitConversion(QualType From, QualType To) {
  const auto HasExplicit = [](QualType Type, bool WantsConstructor) {
    const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
    if (!Class || !Class->hasDefinition() || isInStd(*Class)) return false;
    return llvm::any_of(Class->getDefinition()->decls(), [&](const Decl *Member) {
      if (isa<UsingDecl>(Member)) return true;
      const FunctionDecl *Function = Member->getAsFunction();
      return Function && isa<CXXConstructorDecl>(Function) == WantsConstructor &&
             ExplicitSpecifier::getFromDecl(Function).isSpecified();
    });
  };
  return HasExplicit(To, /*WantsConstructor=*/true) ||
         HasExplicit(From, /*WantsConstructor=*/false);
}

} // namespace movenext
