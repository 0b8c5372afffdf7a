#include "Body.h"

#include "Analysis/Disposal.h"
#include "Library.h"

namespace movenext {
using namespace clang;

/// Clang gives the `(a, b)` of an initialiser in a template no type at all, and every check asks.
static void giveType(const ASTContext &AST, const Stmt *Node) {
  if (const auto *Arguments = dyn_cast_or_null<ParenListExpr>(Node))
    const_cast<ParenListExpr *>(Arguments)->setType(AST.DependentTy);
}

Body::Body(const AnalysedFile &File, const FunctionDecl &Decl, bool IsAsync)
    : Decl(Decl), Root(*writtenBody(Decl)), IsAsync(IsAsync) {
  add(&Root, nullptr);
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Decl))
    for (const CXXCtorInitializer *Member : Constructor->inits())
      giveType(File.AST, Member->getInit());
  std::vector<const VarDecl *> Variables(Decl.param_begin(), Decl.param_end());
  for (const VarDecl *Parameter : Variables) Scopes[Parameter] = span(Root);
  for (const Stmt *Node : Nodes) {
    giveType(File.AST, Node);
    if (awaited(*Node)) Awaits.push_back(cast<Expr>(Node));
    if (const auto *Use = dyn_cast<DeclRefExpr>(Node)) addUse(*Use);
    if (const auto *Declaration = dyn_cast<DeclStmt>(Node)) addScopes(*Declaration);
    if (const auto *Catch = dyn_cast<CXXCatchStmt>(Node); Catch && Catch->getExceptionDecl())
      Variables.push_back(Catch->getExceptionDecl());
    if (const auto *Block = dyn_cast<CompoundStmt>(Node); Block && IsAsync && !Block->body_empty())
      for (const auto &[Before, Child] : llvm::zip(Block->body(), llvm::drop_begin(Block->body())))
        if (File.finallyOf(*Child) != ir::NoToken) Finallys.emplace_back(Before, Child);
  }
  for (const VarDecl *Var : llvm::concat<const VarDecl *const>(Variables, Locals))
    if (IsAsync && mayBeDisposed(*Var) && isDisposable(File.Sema, Var->getType()))
      Disposed.push_back(Var);
  for (const auto &[Protected, Cleanup] : Finallys)
    for (const Stmt *Node : nodesIn(*Cleanup))
      if (const auto *Use = dyn_cast<DeclRefExpr>(Node))
        CleanUps.try_emplace(Use->getDecl(), span(*Cleanup).End);
}

void Body::add(const Stmt *Node, const Stmt *Parent) {
  const auto Begin = static_cast<unsigned>(Nodes.size());
  if (!Node || !Places.try_emplace(Node, Place{Parent, {Begin, Begin}}).second) return;
  Nodes.push_back(Node);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(Node)) {
    for (const Expr *Capture : Lambda->capture_inits()) add(Capture, Node);
  } else if (isa<CoreturnStmt>(Node)) {
    add(returnedValue(*Node), Node);
  } else if (!leavesOperandUnevaluated(*Node)) {
    for (const Stmt *Child : Node->children()) add(Child, Node);
  }
  Places[Node].Extent.End = static_cast<unsigned>(Nodes.size());
}

void Body::addScopes(const DeclStmt &Declaration) {
  const Stmt *Block = parent(Declaration);
  while (isa<LabelStmt, SwitchCase, AttributedStmt>(Block)) Block = parent(*Block);
  // As the whole of a branch or a loop's body, a declaration is its own scope.
  const auto *If = dyn_cast<IfStmt>(Block);
  if (If && (If->getThen() == &Declaration || If->getElse() == &Declaration)) Block = &Declaration;
  for (const clang::Decl *D : Declaration.decls()) {
    const auto *Var = dyn_cast<VarDecl>(D);
    if (!Var || !Var->hasLocalStorage()) continue;
    Locals.push_back(Var);
    Scopes[Var] = {Var->getInit() ? span(*Var->getInit()).End : span(Declaration).Begin + 1,
                   span(*Block).End};
  }
}

void Body::addUse(const DeclRefExpr &Use) {
  const auto *Var = dyn_cast<VarDecl>(Use.getDecl());
  if (!Var) return;
  Uses[Var].push_back(&Use);
  if (mayRebind(Use)) Rebound.insert(Var);
  if (calls(consumer(Use), Library::Std, {"move", "exchange", "swap", "release"}))
    Moved.insert(Var);
}

bool Body::mayRebind(const DeclRefExpr &Use) const {
  const Stmt *Parent = parent(Use);
  while (isa<ParenExpr>(Parent)) Parent = parent(*Parent);
  // The iterator of a range-based `for` advances, but stays in its range.
  return !Use.getType().isConstQualified() && !Use.getDecl()->isImplicit() &&
         !isa<ImplicitCastExpr, MemberExpr>(Parent) &&
         !(isa<DeclStmt>(Parent) && isa<CXXForRangeStmt>(parent(*Parent)));
}

ArrayRef<const Stmt *> Body::nodesIn(const Stmt &Node) const {
  const Span Extent = span(Node);
  return ArrayRef(Nodes).slice(Extent.Begin, Extent.End - Extent.Begin);
}

const Stmt *Body::consumer(const Expr &Value) const {
  const Stmt *Outer = parent(Value);
  while (isa_and_nonnull<ParenExpr, ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr,
                         CXXBindTemporaryExpr>(Outer))
    Outer = parent(*Outer);
  const auto *Member = dyn_cast_or_null<MemberExpr>(Outer);
  return Member && isa<CXXMethodDecl>(Member->getMemberDecl()) ? consumer(*Member) : Outer;
}

bool Body::isDiscarded(const Expr &Value) const {
  const Stmt *Outer = consumer(Value);
  if (!Outer) return false;
  const auto IsIn = [&](const Stmt *Part) { return Part && span(*Part).contains(span(Value)); };
  if (const auto *Block = dyn_cast<CompoundStmt>(Outer))
    return !isa_and_nonnull<StmtExpr>(parent(*Block)) || !IsIn(Block->body_back());
  if (const auto *If = dyn_cast<IfStmt>(Outer)) return !IsIn(If->getCond());
  if (const auto *For = dyn_cast<ForStmt>(Outer)) return !IsIn(For->getCond());
  if (const auto *For = dyn_cast<CXXForRangeStmt>(Outer)) return IsIn(For->getBody());
  if (const auto *While = dyn_cast<WhileStmt>(Outer)) return IsIn(While->getBody());
  if (const auto *Do = dyn_cast<DoStmt>(Outer)) return IsIn(Do->getBody());
  if (const auto *Case = dyn_cast<SwitchCase>(Outer)) return IsIn(Case->getSubStmt());
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Outer))
    return !IsIn(Choice->getCond()) && isDiscarded(*Choice);
  if (const auto *Comma = dyn_cast<BinaryOperator>(Outer))
    return Comma->isCommaOp() && isDiscarded(*Comma);
  return isa<LabelStmt, AttributedStmt>(Outer);
}

const Expr *Body::awaited(const Stmt &Node) const {
  return awaitOperand(Node, Decl.getASTContext());
}

const Expr *Body::soleExpression() const {
  const auto *Block = dyn_cast<CompoundStmt>(&Root);
  if (!Block || Block->size() != 1) return nullptr;
  const Expr *Returned = returnedValue(*Block->body_front());
  return Returned ? Returned : dyn_cast<Expr>(Block->body_front());
}

bool Body::isOutside(const Stmt &Node, const ValueDecl &Var) const {
  // What encloses the initialiser runs after it, and counts as inside.
  const Span Extent = span(Node), Alive = scope(Var);
  return has(Node) && (Extent.End < Alive.Begin || Extent.Begin >= Alive.End);
}

ArrayRef<const DeclRefExpr *> Body::uses(const ValueDecl &Var) const {
  const auto Found = Uses.find(&Var);
  return Found == Uses.end() ? ArrayRef<const DeclRefExpr *>() : Found->second;
}

bool Body::isAwaited(const ValueDecl &Var) const {
  const auto IsAwait = [&](const Stmt *Node) { return awaited(*Node); };
  for (const DeclRefExpr *Use : uses(Var)) {
    const Stmt *Outer = Use;
    for (; isa_and_nonnull<Expr, DeclStmt>(Outer); Outer = parent(*Outer))
      if (IsAwait(Outer)) return true;
    if (isa_and_nonnull<CXXForRangeStmt>(Outer) && llvm::any_of(nodesIn(*Outer), IsAwait))
      return true;
  }
  return false;
}

bool Body::waitsAtEndOf(const ValueDecl &Var) const {
  return disposes(Var) && !isMoved(Var) && llvm::none_of(uses(Var), [&](const DeclRefExpr *Use) {
           const Stmt *User = consumer(*Use);
           if (isa_and_nonnull<CXXConstructExpr>(User)) User = consumer(*cast<Expr>(User));
           return isa_and_nonnull<ReturnStmt, CoreturnStmt>(User) ||
                  calls(User, Library::Runtime, {"detach"});
         });
}

std::vector<const Stmt *> Body::afterDisposals() const {
  std::vector<const Stmt *> Found;
  for (const VarDecl *Var : Disposed) {
    if (isa<ParmVarDecl>(Var) || !owns(*Var) || !Var->getInit() || !waitsAtEndOf(*Var)) continue;
    flow(/*FollowsExceptions=*/true).walk({&bare(*Var->getInit())}, [&](const Stmt &Node) {
      if (isOutside(Node, *Var)) Found.push_back(&Node);
      return !isOutside(Node, *Var);
    });
  }
  return Found;
}

std::optional<unsigned> Body::cleanedUpAt(const ValueDecl &Var) const {
  const auto Found = CleanUps.find(&Var);
  return Found == CleanUps.end() ? std::nullopt : std::optional(Found->second);
}

const Flow &Body::flow(bool FollowsExceptions) const {
  std::optional<Flow> &Built = Flows[FollowsExceptions];
  if (!Built) Built.emplace(Decl, Root, FollowsExceptions);
  return *Built;
}

} // namespace movenext
