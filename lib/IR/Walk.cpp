#include "movenext/IR/Walk.h"

namespace movenext::ir {

static void forEachExpr(Expr *Root, llvm::function_ref<void(Expr &)> Visit) {
  if (!Root) return;
  Visit(*Root);
  for (Expr *Operand : Root->Operands) forEachExpr(Operand, Visit);
}

static void forEachExpr(const Stmt &Statement, llvm::function_ref<void(Expr &)> Visit) {
  // An Await statement's value only says what was written.
  if (Statement.Kind != Stmt::Await) forEachExpr(Statement.Value, Visit);
  forEachExpr(Statement.Step, Visit);
}

void forEachPiece(const Stmt &Statement, llvm::function_ref<void(const Piece &)> Visit) {
  llvm::for_each(Statement.Code.Pieces, Visit);
  forEachExpr(Statement, [&](const Expr &Node) { llvm::for_each(Node.Code.Pieces, Visit); });
  llvm::for_each(Statement.Tail.Pieces, Visit);
}

void forEachChild(const Stmt &Statement, llvm::function_ref<void(Stmt &)> Visit) {
  forEachPiece(Statement, [&](const Piece &Part) {
    if (Part.Kind == Piece::Statement) Visit(*Part.Child);
  });
  forEachExpr(Statement, [&](const Expr &Node) {
    if (Stmt *Body = Node.body()) Visit(*Body);
  });
  for (Stmt *Child : Statement.Children) Visit(*Child);
}

void forEachAwait(const Stmt &Statement, llvm::function_ref<void(AwaitExpr &)> Visit) {
  forEachExpr(Statement, [&](Expr &Node) {
    if (auto *Await = llvm::dyn_cast<AwaitExpr>(&Node)) Visit(*Await);
  });
  forEachChild(Statement, [&](const Stmt &Child) { forEachAwait(Child, Visit); });
}

void forEachVariable(const Text &Code, llvm::function_ref<void(Variable &)> Visit) {
  const auto VisitUse = [&](Variable &Var) {
    if (Var.Role == Variable::Binding)
      forEachVariable(Var.Meaning, Visit);
    else
      Visit(Var);
  };
  for (const Piece &Part : Code.Pieces) {
    if (Part.Kind == Piece::Use) VisitUse(*Part.Var);
    if (Part.Kind == Piece::Closure)
      for (Variable *Var : Part.Lam->Uses) VisitUse(*Var);
  }
}

bool isSelfContained(const Variable &Var) {
  return Var.TypeIsPrefix && !Var.Under && !Var.Type.empty() &&
         llvm::all_of(Var.Type.Pieces, [](const Piece &Part) {
           return Part.Kind == Piece::Token || Part.Kind == Piece::Gap ||
                  Part.Kind == Piece::Literal;
         });
}

bool pauses(const Stmt &Statement) {
  bool Found = Statement.Kind == Stmt::Await || (Statement.Var && Statement.Var->isDisposed());
  forEachExpr(Statement, [&](const Expr &Node) { Found |= llvm::isa<AwaitExpr>(Node); });
  forEachChild(Statement, [&](const Stmt &Child) { Found = Found || pauses(Child); });
  return Found;
}

static void findAwaits(const Stmt &Statement, std::vector<const Stmt *> &Found) {
  if (Statement.Kind == Stmt::Await) Found.push_back(&Statement);
  for (const Stmt *Child : Statement.Children) findAwaits(*Child, Found);
}

std::vector<const Stmt *> awaitsOf(const Function &Fn) {
  std::vector<const Stmt *> Found;
  findAwaits(*Fn.Body, Found);
  return Found;
}

bool isAliveAt(const Variable &Var, const Stmt &Await) {
  if (Var.Element) return isAliveAt(*Var.Element->Built, Await);
  return Var.IsField && Var.FirstState <= Await.State && Await.State < Var.EndState;
}

} // namespace movenext::ir
