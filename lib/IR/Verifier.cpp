#include "movenext/IR/Verifier.h"

#include "movenext/IR/Walk.h"

#include "llvm/ADT/DenseSet.h"

namespace movenext::ir {
namespace {

/// The first stage that has statements of the kind, and the last.
std::pair<Stage, Stage> stagesOf(enum Stmt::Kind Kind) {
  switch (Kind) {
  case Stmt::For:
  case Stmt::While:
  case Stmt::Do:
  case Stmt::RangeFor:
    return {Stage::Tree, Stage::Tree};
  case Stmt::Finally:
    return {Stage::Tree, Stage::Captures};
  case Stmt::Constant:
    return {Stage::Tree, Stage::Handlers};
  case Stmt::Loop:
    return {Stage::Loops, Stage::States};
  case Stmt::Store:
    return {Stage::Handlers, Stage::States};
  case Stmt::Assign:
  case Stmt::Await:
  case Stmt::End:
    return {Stage::Spilling, Stage::States};
  case Stmt::Guard:
  case Stmt::Release:
  case Stmt::Dispatch:
  case Stmt::Entry:
    return {Stage::States, Stage::States};
  default:
    return {Stage::Tree, Stage::States};
  }
}

bool hasItsParts(const Stmt &Statement) {
  const size_t Children = Statement.Children.size();
  switch (Statement.Kind) {
  case Stmt::Block:
    return true;
  case Stmt::For:
  case Stmt::While:
  case Stmt::Do:
  case Stmt::RangeFor:
    return Children == 3;
  case Stmt::If:
    return Statement.Value && (Children == 1 || Children == 2);
  case Stmt::Switch:
    return Statement.Value && Children == 1;
  case Stmt::Loop:
  case Stmt::Catch:
    return !Statement.Value && Children == 1;
  case Stmt::Try:
    return Children >= 2;
  case Stmt::Finally:
    return Children == 2;
  case Stmt::Evaluate:
    return Statement.Value && Children == 0;
  case Stmt::Assign:
  case Stmt::Await:
  case Stmt::Store:
    return Statement.Var && Statement.Value && Children == 0;
  case Stmt::Declare:
  case Stmt::End:
  case Stmt::Guard:
  case Stmt::Release:
    return Statement.Var && Children == 0;
  default:
    return Children == 0;
  }
}

class Verifier {
public:
  Verifier(const Function &Fn, Stage After) : Fn(Fn), After(After) {}

  std::string run() {
    for (const std::vector<Variable *> &Group : Fn.Layout) Placed.insert_range(Group);
    for (const Variable *Input : Fn.Inputs) {
      require(Stage::Captures, !Input->Type.empty(), "an input has no type");
      Placed.insert(Input);
    }
    for (const Variable &Var : Fn.Variables) {
      if (!Var.IsField || Var.Element) continue;
      require(Stage::Hoisting, Placed.contains(&Var), "a field has no place");
      require(Stage::Declarations, !Var.FieldType.empty(), "a field has no type");
    }
    visit(*Fn.Body, nullptr);
    for (const std::string &Label : Wanted)
      require(Stage::States, Labels.contains(Label), "a resume has no label to jump to");
    return Broken;
  }

private:
  const Function &Fn;
  Stage After;
  std::string Broken;
  llvm::DenseSet<const Variable *> Placed;
  unsigned Awaits = 0;
  /// For each variable on the stack, how many awaits come before its declaration.
  llvm::DenseMap<const Variable *, unsigned> OnStack;
  llvm::StringSet<> Labels;
  std::vector<std::string> Wanted;

  void require(Stage From, bool Holds, const char *Otherwise) {
    if (After >= From && !Holds && Broken.empty()) Broken = Otherwise;
  }

  void visit(const Expr &Node) {
    require(Stage::Spilling, llvm::isa<PlainExpr>(Node) && !Node.Pauses, "an expression pauses");
    for (const Piece &Part : Node.Code.Pieces)
      if (Part.Kind == Piece::Operand)
        require(Stage::Tree, Part.Index < Node.Operands.size(), "a piece has no operand");
    for (const Expr *Operand : Node.Operands) visit(*Operand);
  }

  void visitUse(const Variable &Var) {
    const auto Declared = OnStack.find(&Var);
    require(Stage::Hoisting, Declared == OnStack.end() || Declared->second == Awaits,
            "a variable on the stack is used after an await");
  }

  void visitAwait(const Stmt &Await, const Stmt *Previous) {
    // The states pass may close a scope between the two.
    require(Stage::Spilling, After == Stage::States || (Previous && Previous->Var == Await.Var),
            "an await does not follow the making of its awaiter");
    require(Stage::Hoisting, Await.Var->IsField, "an awaiter is not a field");
    require(Stage::Fusion, !Await.IsFused || Await.awaited().Call.Callee->Companion.IsUsed,
            "a fused callee has no companion");
    require(Stage::States, Await.State == Awaits, "the states are out of order");
    ++Awaits;
  }

  void visit(const Stmt &Statement, const Stmt *Previous) {
    const auto [First, Last] = stagesOf(Statement.Kind);
    require(Stage::Tree, First <= After && After <= Last, "a statement is of another stage");
    require(Stage::Tree, hasItsParts(Statement), "a statement lacks a part");
    if (!Broken.empty()) return;

    if (Statement.Kind == Stmt::Await)
      visitAwait(Statement, Previous);
    else if (Statement.Value)
      visit(*Statement.Value);
    if (Statement.Kind == Stmt::Declare) {
      const Variable &Var = *Statement.Var;
      require(Stage::Storage, !Var.IsReference || !Var.SlotType.empty(), "a reference has no slot");
      if (!Var.IsField && Var.Role != Variable::Static) OnStack[&Var] = Awaits;
    }
    if (Statement.Kind == Stmt::Try && After >= Stage::Handlers && pauses(*Statement.Children[0]))
      for (const Stmt *Handler : llvm::drop_begin(Statement.Children))
        require(Stage::Handlers, !pauses(*Handler), "a try and its handler both await");
    Labels.insert(Statement.Name);
    for (const Stmt::Case &Case : Statement.Cases) Wanted.push_back(Case.Label);

    const Stmt *Sibling = nullptr;
    forEachChild(Statement,
                 [&](const Stmt &Child) { visit(Child, std::exchange(Sibling, &Child)); });
    // The test of an `if` or a `switch` runs before its body, and a loop's runs after it too.
    if (Statement.Kind == Stmt::If || Statement.Kind == Stmt::Switch) return;
    forEachPiece(Statement, [&](const Piece &Part) {
      forEachVariable(Part, [&](const Variable &Var) { visitUse(Var); });
      if (Part.Kind != Piece::Closure) return;
      const bool UsesField = llvm::any_of(Part.Lam->Uses, [](const Variable *Var) {
        return Var->IsField && !Var->IsThis && !Var->IsPack;
      });
      require(Stage::Closures, !UsesField || !Part.Lam->Before.empty(),
              "a lambda cannot reach a field");
    });
  }
};

} // namespace

std::string verify(const Function &Fn, Stage After) { return Verifier(Fn, After).run(); }

} // namespace movenext::ir
