#include "Borrowing.h"

#include "StandardLibrary.h"

namespace movenext {
using namespace clang;
using TypeSet = llvm::SmallSetVector<const Type *, 16>;

static const Type *bare(QualType Whole) {
  return Whole->getBaseElementTypeUnsafe()->getCanonicalTypeUnqualified().getTypePtr();
}

static bool isIterator(QualType Type) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  return Class && isInStd(*Class) &&
         (Class->getName().contains("iterator") || Class->getName() == "__wrap_iter");
}

bool refersToOthers(QualType Type) {
  return Type->isPointerOrReferenceType() || isIterator(Type) ||
         isStdClass(Type, {"basic_string_view", "span", "reference_wrapper", "initializer_list"});
}

/// The type, and those of all that a value of it owns. A standard class goes by its arguments.
static TypeSet contentsOf(QualType Whole) {
  TypeSet Found;
  Found.insert(bare(Whole));
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    const CXXRecordDecl *Class = Found[Next]->getAsCXXRecordDecl();
    if (!Class || refersToOthers(QualType(Found[Next], 0))) continue;
    if (!isInStd(*Class) && !Class->hasDefinition()) continue;
    for (const QualType Part :
         isInStd(*Class) ? typeArgumentsOf(*Class) : partsOf(*Class->getDefinition()))
      Found.insert(bare(Part));
  }
  return Found;
}

bool canBorrow(QualType Holder) {
  return llvm::any_of(contentsOf(Holder), [](const Type *Part) {
    return refersToOthers(QualType(Part, 0)) ||
           isStdClass(QualType(Part, 0),
                      {"function", "move_only_function", "any", "_Bind", "__bind"});
  });
}

bool canPointInto(QualType Holder, QualType Object) {
  const TypeSet Held = contentsOf(Object);
  return llvm::any_of(contentsOf(Holder), [&](const Type *Part) {
    if (!refersToOthers(QualType(Part, 0))) return false;
    if (Part->isPointerOrReferenceType()) return Held.contains(bare(Part->getPointeeType()));
    return llvm::any_of(typeArgumentsOf(*Part->getAsCXXRecordDecl()), [&](QualType Argument) {
      return Held.contains(bare(Argument->isPointerType() ? Argument->getPointeeType() : Argument));
    });
  });
}

} // namespace movenext
