// An operand that cannot be awaited. Clang refuses it, and ClangErrors asks here for the words.

#include "Checks.h"

namespace movenext {
using namespace clang;

static constexpr StringRef AwaiterMembers[] = {"is_completed", "on_completed", "get_result"};

static bool hasMember(const CXXRecordDecl &Class, StringRef Name) {
  return Class.hasMemberName(&Class.getASTContext().Idents.get(Name));
}

static std::string whyNotAwaiter(Program &P, QualType Type, bool IsOperand) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class) return "is not a class";
  if (!P.File.Sema.isCompleteType(Class->getLocation(), Type)) return "is incomplete";
  Class = Class->getDefinition();

  std::vector<std::string> Missing;
  for (const StringRef Name : AwaiterMembers)
    if (!hasMember(*Class, Name)) Missing.push_back("'" + Name.str() + "'");
  if (Missing.size() == std::size(AwaiterMembers) && IsOperand)
    return "has neither 'get_awaiter' nor an awaiter's 'is_completed', 'on_completed' and "
           "'get_result'";
  if (!Missing.empty()) return "has no member " + llvm::join(Missing, " or ");

  for (const StringRef Name : AwaiterMembers) {
    const CXXMethodDecl *Method = findMethod(Class, Name);
    const std::string Has = "has a member '" + Name.str() + "' that ";
    const unsigned Arguments = Name == "on_completed";
    if (!Method) return Has + "is not a function";
    if (Method->getAccess() != AS_public) return Has + "is not public";
    if (Method->getMinRequiredArguments() > Arguments || Method->getNumParams() < Arguments)
      return Has + (Arguments ? "does not take one 'movenext::continuation'" : "needs arguments");
    if (Type.isConstQualified() && Method->isInstance() && !Method->isConst())
      return Has + "is not const";
    if (Name == "is_completed" && Method->getReturnType()->isVoidType())
      return Has + "does not return 'bool'";
  }
  return "needs members that can be called as 'is_completed()', "
         "'on_completed(movenext::continuation)' and 'get_result()'";
}

static std::string reason(Program &P, QualType Type) {
  if (Type->isVoidType()) return "there is nothing to wait for; make the callee return a 'task<>'";
  if (Type->isFunctionType() || Type->isFunctionPointerType() || closureOperator(Type))
    return "it is a function; call it";
  if (Type->isPointerType() && isTask(Type->getPointeeType())) return "it is a pointer; add a '*'";
  if (isTask(Type) && Type.isConstQualified())
    return "an await changes a task, so drop the 'const'";

  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  const CXXMethodDecl *Getter = findMethod(Class, "get_awaiter");
  if (!Getter && Class) {
    const QualType Traits =
        instantiateTraits(P.File.Sema, "awaitable_traits", Type, Class->getLocation());
    if (!Traits.isNull()) Getter = findMethod(Traits->getAsCXXRecordDecl(), "get_awaiter");
  }
  if (Getter) {
    const QualType Awaiter = Getter->getReturnType().getNonReferenceType();
    if (Getter->getAccess() != AS_public) return "its 'get_awaiter' is not public";
    if (Type.isConstQualified() && Getter->isInstance() && !Getter->isConst())
      return "its 'get_awaiter' is not const";
    if (Awaiter->isDependentType() || Awaiter->isUndeducedType() ||
        Getter->getMinRequiredArguments() > Getter->isStatic())
      return "its 'get_awaiter' cannot be called on this operand, or gives no awaiter";
    return "its 'get_awaiter' returns " + P.quoted(Awaiter) + ", which " +
           whyNotAwaiter(P, Awaiter, /*IsOperand=*/false);
  }
  if (findMethod(Class, "await_ready"))
    return "it is a C++20 awaitable, which needs '#include <movenext/coroutine.hpp>'";
  if (!Class) return "it is not a class, so it has no member 'get_awaiter'";
  return "it " + whyNotAwaiter(P, Type, /*IsOperand=*/true);
}

std::string whyNotAwaitable(Program &P, QualType Type) {
  return P.quoted(Type) + " is not awaitable: " + reason(P, Type);
}

} // namespace movenext
