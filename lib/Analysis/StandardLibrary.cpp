#include "StandardLibrary.h"

namespace movenext {
using namespace clang;

bool isStdClass(QualType Type, NameList Names) { return isClass(Type, Library::Std, Names); }

static void addTypes(ArrayRef<TemplateArgument> Arguments, std::vector<QualType> &Types) {
  for (const TemplateArgument &Argument : Arguments) {
    if (Argument.getKind() == TemplateArgument::Type) Types.push_back(Argument.getAsType());
    if (Argument.getKind() == TemplateArgument::Pack) addTypes(Argument.pack_elements(), Types);
  }
}

std::vector<QualType> typeArgumentsOf(const CXXRecordDecl &Class) {
  std::vector<QualType> Types;
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class))
    addTypes(Instance->getTemplateArgs().asArray(), Types);
  return Types;
}

std::vector<QualType> partsOf(const CXXRecordDecl &Class) {
  // A variant may keep its alternatives in raw bytes.
  if (isInStd(Class) && Class.getName() == "variant") return typeArgumentsOf(Class);
  std::vector<QualType> Parts;
  for (const CXXBaseSpecifier &Base : Class.bases()) Parts.push_back(Base.getType());
  for (const FieldDecl *Field : Class.fields()) Parts.push_back(Field->getType());
  return Parts;
}

bool isEmptyStdClass(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || !isInStd(*Class)) return false;
  // As a mere template argument, one of these has no definition yet.
  if (!Class->hasDefinition())
    return isStdClass(Type, {"allocator", "char_traits", "less", "equal_to", "hash", "ratio"});
  return Class->isEmpty() && llvm::all_of(partsOf(*Class), isEmptyStdClass);
}

/// Whether the type is a standard class that holds nothing but objects of its template arguments,
/// all of which satisfy `Test`, in memory from the standard allocator.
static bool holdsOnly(QualType Type, llvm::function_ref<bool(QualType)> Test) {
  const bool Allocates = isStdClass(Type, {"basic_string", "vector", "deque", "list", "set", "map",
                                           "unordered_set", "unordered_map"});
  if (!Allocates && !isStdClass(Type, {"array", "pair", "optional", "duration"}))
    return isEmptyStdClass(Type);
  const std::vector<QualType> Arguments = typeArgumentsOf(*Type->getAsCXXRecordDecl());
  return (!Allocates || isStdClass(Arguments.back(), {"allocator"})) &&
         llvm::all_of(Arguments, Test);
}

bool isPlainData(QualType Type) {
  const QualType Element(Type->getBaseElementTypeUnsafe(), 0);
  // The operators of an enumeration may be the user's.
  return Element->isVoidType() || (Element->isArithmeticType() && !Element->isEnumeralType()) ||
         holdsOnly(Element, isPlainData);
}

bool endsQuietly(QualType Type) {
  if (Type->isDependentType()) return false;
  const QualType Element(Type->getBaseElementTypeUnsafe(), 0);
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  return ((!Class || Class->hasDefinition()) && !Type.isDestructedType()) ||
         holdsOnly(Element, endsQuietly);
}

static bool endsUnaware(QualType Type, llvm::SmallPtrSetImpl<const CXXRecordDecl *> &Seen) {
  if (Type->isDependentType()) return false;
  const QualType Element(Type->getBaseElementTypeUnsafe(), 0);
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  const auto PartIsUnaware = [&](QualType Part) { return endsUnaware(Part, Seen); };
  if (!Class || isInStd(*Class)) return endsQuietly(Type) || holdsOnly(Element, PartIsUnaware);
  if (!Class->hasDefinition()) return false;
  if (!Seen.insert(Class).second) return true; // The first visit decides.
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  return !(Destructor && Destructor->isUserProvided()) &&
         llvm::all_of(partsOf(*Class), PartIsUnaware);
}

bool endsUnaware(QualType Type) {
  llvm::SmallPtrSet<const CXXRecordDecl *, 8> Seen;
  return endsUnaware(Type, Seen);
}

/// Plain data, or a read-only view of some.
static bool isPlainInput(QualType Type) {
  const bool IsWritable =
      Type->isLValueReferenceType() && !Type->getPointeeType().isConstQualified();
  Type = Type.getNonReferenceType();
  if (IsWritable) return isPlainData(Type);
  if (Type->isPointerType())
    return Type->getPointeeType().isConstQualified() && isPlainData(Type->getPointeeType());
  if (isStdClass(Type, {"basic_string_view", "initializer_list"}))
    return llvm::all_of(typeArgumentsOf(*Type->getAsCXXRecordDecl()), isPlainData);
  return isPlainData(Type);
}

static QualType ownerOf(const FunctionDecl &Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Function);
  return Method ? Function.getASTContext().getCanonicalTagType(Method->getParent()) : QualType();
}

bool takesPlainData(const FunctionDecl &Function) {
  if (!isInStd(Function) || Function.isVariadic()) return false;
  const QualType Owner = ownerOf(Function);
  if (!Owner.isNull() && !isPlainData(Owner)) return false;
  std::vector<QualType> Inputs;
  if (const TemplateArgumentList *Arguments = Function.getTemplateSpecializationArgs())
    addTypes(Arguments->asArray(), Inputs);
  for (QualType &Argument : Inputs) Argument = Argument.getNonReferenceType();
  for (const ParmVarDecl *Parameter : Function.parameters()) Inputs.push_back(Parameter->getType());
  return llvm::all_of(Inputs, isPlainInput);
}

bool isReferenceCast(const NamedDecl &Function) {
  return isNamed(&Function, {"move", "forward", "as_const"}) && !Function.isCXXClassMember() &&
         isInStd(Function);
}

bool printsPlainData(const FunctionDecl &Function) {
  if (Function.getOverloadedOperator() != OO_LessLess || !isInStd(Function)) return false;
  const QualType Stream = isa<CXXMethodDecl>(Function)
                              ? ownerOf(Function)
                              : Function.getParamDecl(0)->getType().getNonReferenceType();
  return isStdClass(Stream, {"basic_ostream"}) &&
         isPlainInput(Function.parameters().back()->getType());
}

bool onlyBorrowsPointers(const FunctionDecl &Function) {
  const SourceLocation First = Function.getCanonicalDecl()->getLocation();
  return Function.getASTContext().getSourceManager().isInSystemHeader(First) &&
         Function.getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         isNamed(&Function, {"memcpy", "memmove", "memset", "memcmp", "strlen", "strcmp", "strncmp",
                             "strcpy", "strncpy", "printf", "fprintf", "snprintf", "puts", "fputs",
                             "memchr", "strchr", "strrchr", "strstr", "strpbrk"});
}

} // namespace movenext
