// An async `void` function has no task to carry an exception, so by default one ends the program.

#include "Checks.h"

namespace movenext {
using namespace clang;

static bool isThrow(const Stmt *Node) {
  return isa<CXXThrowExpr>(Node) || calls(Node, Library::Std, {"rethrow_exception"}) ||
         calls(Node, Library::Runtime, {"throw_if_cancellation_requested"});
}

namespace {
/// Whether the body of a plain function may throw, as one that is out of sight may.
struct BodyMayThrow {
  Program &P;
  llvm::SmallPtrSet<const FunctionDecl *, 8> Seen = {};

  bool operator()(const FunctionDecl &Function) {
    if (Function.isExternC() || !Seen.insert(&Function).second) return false;
    const Body *Definition = P.bodyOf(&Function);
    return !Definition || Definition->IsAsync ||
           llvm::any_of(Definition->Nodes,
                        [&](const Stmt *Node) { return mayThrow(*Node, *this); });
  }
};
} // namespace

static bool mayFail(Program &P, const Expr &Operand) {
  const Expr &Awaited = bare(Operand);
  if (const CallExpr *Configure = calls(&Awaited, Library::Runtime, {"configure_await"}))
    return mayFail(P, *objectArgument(*Configure));
  if (calls(&Awaited, Library::Runtime, {"from_result", "completed_task", "as_result"}))
    return false;
  // These fail only through their token.
  if (const CallExpr *Wait = calls(&Awaited, Library::Runtime, {"delay", "lock", "acquire"}))
    return llvm::any_of(Wait->arguments(), [](const Expr *Argument) {
      return !isa<CXXDefaultArgExpr>(Argument) &&
             isClass(Argument->getType(), Library::Runtime, {"cancellation_token"});
    });
  if (const CallExpr *Run = calls(&Awaited, Library::Runtime, {"run"}))
    return mayThrow(closureOperator(Run->getArg(Run->getNumArgs() - 1)->getType()),
                    BodyMayThrow{P});
  if (isTask(Awaited.getType())) return true;

  const CXXRecordDecl *Class = Awaited.getType()->getAsCXXRecordDecl();
  if (const CXXMethodDecl *Getter = findMethod(Class, "get_awaiter"))
    Class = Getter->getReturnType().getNonReferenceType()->getAsCXXRecordDecl();
  const Body *Result = P.bodyOf(findMethod(Class, "get_result"));
  return Result && llvm::any_of(Result->Nodes, isThrow);
}

/// `Thrown` is null if the type is not known, and is then taken to be a `std::exception`.
static bool catches(const CXXCatchStmt &Handler, QualType Thrown) {
  if (!Handler.getExceptionDecl()) return true;
  const QualType Caught = Handler.getCaughtType().getNonReferenceType();
  if (Caught->isDependentType()) return true;
  if (Thrown.isNull()) return isClass(Caught, Library::Std, {"exception"});
  const CXXRecordDecl *Derived = Thrown->getAsCXXRecordDecl(), *Base = Caught->getAsCXXRecordDecl();
  return Thrown->isDependentType() || (Thrown->isPointerType() && Caught->isPointerType()) ||
         ASTContext::hasSameUnqualifiedType(Thrown, Caught) ||
         (Derived && Base && Derived->hasDefinition() && Derived->isDerivedFrom(Base));
}

static bool isCaught(const Body &Function, const Stmt &Source) {
  const auto *Throw = dyn_cast<CXXThrowExpr>(&Source);
  const QualType Thrown =
      Throw && Throw->getSubExpr() ? Throw->getSubExpr()->getType() : QualType();
  for (const Stmt *Inner = &Source; const Stmt *Outer = Function.parent(*Inner); Inner = Outer) {
    const auto *Try = dyn_cast<CXXTryStmt>(Outer);
    for (unsigned Index = 0; Try && Try->getTryBlock() == Inner && Index < Try->getNumHandlers();
         ++Index)
      if (catches(*Try->getHandler(Index), Thrown)) return true;
  }
  return false;
}

/// A function that awaits the variable's work itself has had its faults, as a rule.
static bool disposalMayFail(const Body &Function, const VarDecl &Var) {
  const CXXMethodDecl *Member = findMethod(Var.getType()->getAsCXXRecordDecl(), "dispose_async");
  return Member && isTask(Member->getReturnType()) && Function.waitsAtEndOf(Var) &&
         !Function.isAwaited(Var) && !isCold(Var.getType()) &&
         (isa<ParmVarDecl>(Var) || (Var.getInit() && !isCaught(Function, *Var.getInit())));
}

void checkAsyncVoidException(Program &P, const Body &Function) {
  // A lambda with no return type has a warning of its own, which says this too.
  if (!Function.IsAsync || !Function.Decl.getReturnType()->isVoidType() ||
      lacksReturnType(Function) || !P.AST.getLangOpts().CXXExceptions)
    return;
  const auto Report = [&](SourceLocation Where, StringRef Note) {
    P.warn(Warning::AsyncVoidException, Function.Decl.getLocation(),
           "an exception can escape " + quoted(Function.Decl) +
               ", which is async and returns 'void', and would end the program; catch it inside, "
               "or return 'movenext::task<>'")
        .note(Where, Note);
  };
  for (const Stmt *Node : Function.Nodes) {
    const Expr *Operand = Function.awaited(*Node);
    if ((Operand ? mayFail(P, *Operand) : isThrow(Node)) && !isCaught(Function, *Node))
      return Report(Node->getBeginLoc(), Operand ? "this await can throw" : "it is thrown here");
  }
  for (const VarDecl *Var : Function.Disposed)
    if (disposalMayFail(Function, *Var))
      return Report(Var->getLocation(), "the await of its 'dispose_async()' can throw");
}

} // namespace movenext
