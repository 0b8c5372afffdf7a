#include "Traits.h"

#include "clang/Sema/Lookup.h"

namespace movenext {
using namespace clang;

ClassTemplateDecl *findRuntimeTemplate(const ASTContext &AST, StringRef Name) {
  const auto *Runtime =
      AST.getTranslationUnitDecl()->lookup(&AST.Idents.get("movenext")).find_first<NamespaceDecl>();
  return Runtime ? Runtime->lookup(&AST.Idents.get(Name)).find_first<ClassTemplateDecl>() : nullptr;
}

QualType instantiateTraits(Sema &S, StringRef Name, QualType Type, SourceLocation Where) {
  ClassTemplateDecl *Template = findRuntimeTemplate(S.Context, Name);
  if (!Template) return {};
  Type = Type.getUnqualifiedType();
  TemplateArgumentListInfo Arguments(Where, Where);
  Arguments.addArgument({Type, S.Context.getTrivialTypeSourceInfo(Type, Where)});
  const QualType Traits =
      S.CheckTemplateIdType(ElaboratedTypeKeyword::None, TemplateName(Template), Where, Arguments,
                            /*Scope=*/nullptr, /*ForNestedNameSpecifier=*/false);
  return !Traits.isNull() && S.isCompleteType(Where, Traits) ? Traits : QualType();
}

QualType memberType(Sema &S, QualType Class, StringRef Name, SourceLocation Where) {
  if (Class.isNull() || !S.isCompleteType(Where, Class) || !Class->isRecordType()) return {};
  LookupResult Found(S, &S.Context.Idents.get(Name), Where, Sema::LookupOrdinaryName);
  Found.suppressDiagnostics();
  S.LookupQualifiedName(Found, Class->getAsCXXRecordDecl());
  if (const auto *Alias = Found.getAsSingle<TypedefNameDecl>()) return Alias->getUnderlyingType();
  const auto *Nested = Found.getAsSingle<TagDecl>();
  return Nested ? QualType(S.Context.getCanonicalTagType(Nested)) : QualType();
}

bool isOwner(Sema &S, QualType Type, SourceLocation Where) {
  return !memberType(S, instantiateTraits(S, "owner_traits", Type, Where), "watch", Where).isNull();
}

} // namespace movenext
