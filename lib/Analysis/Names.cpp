#include "Names.h"

namespace movenext {
using namespace clang;

bool isIn(Library Which, const Decl &D) {
  if (Which == Library::Std) return isInStd(D);
  for (const DeclContext *Scope = D.getDeclContext(); Scope; Scope = Scope->getParent())
    if (isNamed(dyn_cast<NamespaceDecl>(Scope), {"movenext"})) return true;
  return false;
}

bool isNamed(const NamedDecl *D, NameList Names) {
  return D && D->getIdentifier() && llvm::is_contained(Names, D->getName());
}

bool isClass(QualType Type, Library Which, NameList Names) {
  const CXXRecordDecl *Class = Type.isNull() ? nullptr : Type->getAsCXXRecordDecl();
  return isNamed(Class, Names) && isIn(Which, *Class);
}

const CallExpr *calls(const Stmt *Node, Library Which, NameList Names) {
  const auto *Call = dyn_cast_or_null<CallExpr>(Node);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return isNamed(Callee, Names) && isIn(Which, *Callee) ? Call : nullptr;
}

} // namespace movenext
