#include "AsioTokens.h"

#include "Calls.h"
#include "Expressions.h"
#include "Names.h"
#include "Types.h"

namespace movenext {
using namespace clang;

static bool belongsToAsio(const FunctionDecl &Callee) {
  const auto *Namespace = dyn_cast<NamespaceDecl>(Callee.getEnclosingNamespaceContext());
  if (!isNamed(Namespace, {"asio"})) return false;
  const DeclContext *Outer = Namespace->getParent()->getRedeclContext();
  return Outer->isTranslationUnit() || isNamed(dyn_cast<NamespaceDecl>(Outer), {"boost"});
}

/// The token's type must be free to change. `async_initiate` is always told it.
static const Expr *uncancellableToken(const Expr &Operand) {
  const auto *Call = dyn_cast<CallExpr>(writtenCore(&Operand));
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !belongsToAsio(*Callee) || !isRuntimeType(Call->getType(), "task")) return nullptr;
  const Expr *Name = Call->getCallee()->IgnoreParenImpCasts();
  const auto *Free = dyn_cast<DeclRefExpr>(Name);
  const auto *Member = dyn_cast<MemberExpr>(Name);
  if (Free ? Free->hasExplicitTemplateArgs() : !Member || Member->hasExplicitTemplateArgs())
    return nullptr;
  const auto Written = arguments(*Call).take_until(llvm::IsaPred<CXXDefaultArgExpr>);
  const auto *Token = Written.empty() ? nullptr : dyn_cast<DeclRefExpr>(Written.back());
  const bool IsUseTask =
      Token && isNamed(Token->getDecl(), {"use_task"}) && isIn(Library::Runtime, *Token->getDecl());
  return IsUseTask && Token->getBeginLoc().isFileID() && Token->getEndLoc().isFileID() ? Token
                                                                                       : nullptr;
}

static void collectTokens(const Definition &Function, const Stmt *Node,
                          std::vector<ir::TokenRange> &Found) {
  if (!Node || isa<LambdaExpr>(Node) || leavesOperandUnevaluated(*Node)) return;
  const Expr *Operand = awaitOperand(*Node, Function.File.AST);
  if (const Expr *Token = Operand ? uncancellableToken(*Operand) : nullptr) {
    const ir::TokenRange Range = Function.range(Token->getSourceRange());
    if (llvm::none_of(Found, [&](ir::TokenRange Known) { return Known.First == Range.First; }))
      Found.push_back(Range);
  }
  for (const Stmt *Part : Node->children()) collectTokens(Function, Part, Found);
}

std::vector<ir::TokenRange> findUncancellableTokens(const Definition &Function) {
  std::vector<ir::TokenRange> Found;
  // Another builder sees the task: that of a stream cancels a read when its consumer leaves.
  const QualType Result = Function.Decl.getReturnType();
  if (Result->isVoidType() || isRuntimeType(Result, "task"))
    collectTokens(Function, &Function.Body, Found);
  return Found;
}

} // namespace movenext
