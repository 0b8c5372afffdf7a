#include "SketchPrinter.h"

#include "Tidying.h"
#include "movenext/IR/Walk.h"

namespace movenext {
using namespace ir;

SketchPrinter::SketchPrinter(Writer &Out, const Function &Fn)
    : StmtPrinter(Out, Fn, "turn", "done", "at", /*Probes=*/nullptr), Purposes(findPurposes(Fn)) {
  Code.KeepsLambdas = true;
  for (const Stmt *Await : awaitsOf(Fn))
    if (Await->IsFused) Fused.insert(Await->Var);
}

Text SketchPrinter::spell(const Expr &Node) const {
  // Until spilling, the text of these has holes that only that pass can fill.
  if (llvm::isa<StatementsExpr, ClosureExpr, ExpansionExpr>(Node)) return Text::tokens(Node.Range);
  if (llvm::isa<DefaultExpr>(Node)) return Node.written();
  std::vector<Text> Operands;
  Operands.reserve(Node.Operands.size());
  for (const Expr *Operand : Node.Operands) Operands.push_back(spell(*Operand));
  return Operands.empty() ? Node.Code : Node.Code.withOperands(Operands);
}

/// A temporary's type, if it is a name and not made from an expression.
static Text plainType(const Variable &Var) {
  const auto IsLiteral = [](const Piece &Part) { return Part.Kind == Piece::Literal; };
  return llvm::all_of(Var.Type.Pieces, IsLiteral) ? Var.Type : "auto";
}

void SketchPrinter::printBuild(const Stmt &Build) {
  Variable &Var = *Build.Var;
  const bool Declares = Build.Kind == Stmt::Declare;
  if (!Declares)
    Code.print(Text::name(Var));
  else if (Var.IsField || Build.Code.empty())
    Code.print((Var.IsField ? "field" : plainType(Var)) + " " + Text::name(Var));
  else
    Code.print(Build.Code);

  if (Build.Value && Var.Role == Variable::Awaiter)
    Code.print((Fused.contains(&Var) ? " = fused_awaiter" : " = awaiter_for") + valueOf(Build));
  else if (Build.Value)
    Code.print((Build.Style == InitStyle::Direct ? "" : " = ") + valueOf(Build));
  Out.write(";");
  if (Declares && Purposes.contains(&Var) && !Purposes.at(&Var).IsQuotation)
    Out.write("  // " + Purposes.at(&Var).Words);
  else if (Declares && Var.IsField && Var.Role != Variable::Awaiter)
    Out.write("  // " + Var.Reason);
  else if (Declares && !Var.SlotType.empty())
    Out.write("  // needs a slot, should it become a field");
}

void SketchPrinter::printWrittenLoop(const Stmt &Loop) {
  const TokenRange Body = Loop.Children[2]->Range;
  Code.print(Text::tokens({Loop.Range.First, Body.First - 1}));
  printBlock(*Loop.Children[2]);
  if (Loop.Kind == Stmt::Do) Code.print(" " + Text::tokens({Body.Last + 1, Loop.Range.Last}));
}

void SketchPrinter::printCaptures() {
  for (Variable *Input : Fn.Inputs) {
    if (Input->Role != Variable::Capture) continue;
    Code.print("capture " + Text::name(*Input) + " = " + Input->Meaning + ";", Place::Lambda);
    Out.endLine();
  }
}

void SketchPrinter::printFinally(const Stmt &Finally) {
  print(*Finally.Children[0]);
  Out.moveTo(Finally.Children[1]->Range.First);
  Out.write("[[finally]]");
  printBlock(*Finally.Children[1]);
}

void SketchPrinter::printEmbedded(const Stmt &Statement) {
  if (Statement.Kind == Stmt::Throw) return printWrittenThrow(Statement);
  if (Statement.Kind != Stmt::Return) return StmtPrinter::printEmbedded(Statement);
  Code.print(Statement.Value ? "return " + valueOf(Statement) + ";" : "return;");
}

void SketchPrinter::print(const Stmt &Statement) {
  // An awaiter ends with its `get_result`, which may be in the next statement.
  if (Statement.Kind == Stmt::End && Statement.Var->Role == Variable::Awaiter) return;
  if (isAddedAssertion(Statement)) return;
  Out.moveTo(Statement.Range.First);
  if (Statement.Kind == Stmt::Declare || Statement.Kind == Stmt::Assign)
    printBuild(Statement);
  else if (Statement.Kind == Stmt::Finally)
    printFinally(Statement);
  else if (llvm::is_contained({Stmt::For, Stmt::While, Stmt::Do, Stmt::RangeFor}, Statement.Kind))
    printWrittenLoop(Statement);
  else if (Statement.Kind == Stmt::Constant)
    Code.print(Statement.Code);
  else if (Statement.Kind == Stmt::Return)
    printEmbedded(Statement);
  else if (Statement.Kind == Stmt::End)
    Code.print("end " + Text::name(*Statement.Var) + ";");
  else if (Statement.Kind == Stmt::Await && Statement.Name.empty())
    Code.print("await " + Text::name(*Statement.Var) + ";");
  else
    StmtPrinter::print(Statement);
  Out.endLine();
}

} // namespace movenext
