#include "Types.h"

namespace movenext {
using namespace clang;

bool isInStd(const Decl &D) {
  for (const DeclContext *Scope = D.getDeclContext(); Scope; Scope = Scope->getParent())
    if (Scope->isStdNamespace()) return true;
  return false;
}

bool isEmptyStdClass(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && isInStd(*Class) && Class->hasDefinition() && Class->isEmpty();
}

/// Whether the type is a standard class that holds nothing but objects of its template arguments,
/// and all of those satisfy `Test`.
static bool holdsOnly(QualType Type, bool (*Test)(QualType)) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Type->getAsCXXRecordDecl());
  if (!Class || !isInStd(*Class)) return false;
  if (isEmptyStdClass(Type)) return true;
  if (!llvm::is_contained({"basic_string", "vector", "deque", "list", "set", "map", "unordered_set",
                           "unordered_map", "array", "pair", "optional", "duration"},
                          Class->getName()))
    return false;
  return llvm::all_of(Class->getTemplateArgs().asArray(), [&](const TemplateArgument &Argument) {
    return Argument.getKind() != TemplateArgument::Type || Test(Argument.getAsType());
  });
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

bool endsQuietly(QualType Type) {
  if (Type->isDependentType()) return false;
  return !Type.isDestructedType() ||
         holdsOnly(QualType(Type->getBaseElementTypeUnsafe(), 0), endsQuietly);
}

bool ownsItsContents(QualType Type) {
  return Type->isVoidType() || Type->isArithmeticType() || Type->isEnumeralType() ||
         holdsOnly(Type, ownsItsContents);
}

bool isMovable(Sema &S, QualType Type) {
  CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition()) return true;
  const CXXConstructorDecl *Move = S.LookupMovingConstructor(Class, 0);
  return Move && !Move->isDeleted() && Move->getAccess() == AS_public;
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
