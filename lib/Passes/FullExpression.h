#pragma once

#include "movenext/IR/Function.h"

namespace movenext {

/// Spills every statement of a block.
void spillBlock(ir::Function &Fn, ir::Stmt &Block);

/// Takes one full expression apart. The statements that must run first go to a list, and what is
/// left of the expression comes back as text with no await in it: the residue.
class FullExpression {
public:
  FullExpression(ir::Function &Fn, std::vector<ir::Stmt *> &Statements)
      : Fn(Fn), Outermost(Statements), Out(&Statements) {}

  ir::Text residue(ir::Expr &Root);
  /// For an expression whose value is not used. The residue may be empty.
  ir::Text discardedResidue(ir::Expr &Root);

  /// Builds the variable of a declaration member by member. Returns the initialiser, for its type.
  ir::Text buildVariable(ir::Stmt &Declare);

  bool hasDestructors() const;
  /// Ends the temporaries, newest first.
  void end();

private:
  /// Where a residue is going.
  struct Context {
    /// Other statements follow within the full expression, so its temporaries must be stored.
    bool Outlived = false;
    /// Something may throw before the residue is evaluated.
    bool Risky = false;
  };

  /// The value category of the text that stands for a kept value.
  enum class Category : unsigned char { Same, Any };

  static bool needsStatements(const ir::Expr &Node, Context Where) {
    return Node.Pauses || (Where.Outlived && Node.MakesTemporary);
  }

  ir::Text lower(ir::Expr &Node, Context Where);
  ir::Text lowerOperand(ir::Expr &Node, Context Where);
  /// Evaluates the expression now, and returns text that stands for its value.
  ir::Text keep(ir::Expr &Node, Category Wanted = Category::Same);
  ir::Text keepOperands(ir::Expr &Node);
  ir::Text store(ir::Expr &Node, const ir::Text &Value, Category Wanted);
  void discard(ir::Expr &Node);

  ir::Text lowerPlain(ir::Expr &Node, Context Where);
  ir::Text lowerAwait(ir::AwaitExpr &Node, Context Where);
  ir::Text lowerChoice(ir::ChoiceExpr &Node, Context Where);
  ir::Text lowerBranches(ir::ChoiceExpr &Node, llvm::function_ref<ir::Text(ir::Expr &)> LowerArm);
  ir::Text lowerNew(ir::NewExpr &Node, Context Where);
  ir::Text lowerStatements(ir::StatementsExpr &Node);
  ir::Text lowerClosure(ir::ClosureExpr &Node);

  // In Aggregates.cpp.
  bool buildsInPlace(const ir::Expr &Node) const;
  ir::Text keepInPlace(ir::Expr &Node);
  void buildMembers(ir::Expr &Aggregate, const ir::Text &Place);
  void buildMember(const ir::Member &Part, const ir::Text &Place);
  ir::Variable &addOwner(const ir::Expr &Node, const ir::Text &Place);

  // In Expansions.cpp.
  ir::Text lowerExpansion(ir::ExpansionExpr &Node, bool Discarded);
  ir::Text keepInSlot(ir::Expr &Node);
  ir::Text applyEachStep(const ir::ExpansionExpr &Fold, ir::Variable &Partial,
                         const std::vector<ir::Text> &Slots, ir::Stmt &Body);

  ir::Variable &addTemporary(const ir::Expr &Node, ir::Text Type,
                             enum ir::Variable::Role Role = ir::Variable::Temporary);
  /// Builds an object of one of the runtime's classes.
  ir::Variable &addHelper(const ir::Expr &Node, ir::Text Type, const ir::Text &Argument = {});
  ir::Variable &addFlag(ir::TokenRange Where, llvm::StringRef Stem, ir::Text Value);
  void declareDeferred(ir::Variable &Var, ir::TokenRange Where);
  void build(ir::Variable &Var, ir::TokenRange Where, ir::InitStyle Style, ir::Text Init);
  void assign(ir::Variable &Var, ir::TokenRange Where, ir::InitStyle Style, ir::Text Init);
  void markBuilt(ir::Variable &Var, ir::TokenRange Where);
  ir::Stmt &emit(enum ir::Stmt::Kind Kind, ir::TokenRange Where, ir::Text Code = {});
  /// The statements that `Lower` emits, for a path that may not be taken.
  std::vector<ir::Stmt *> branch(llvm::function_ref<void()> Lower);
  /// The type of what is left of the node, with its value category.
  static ir::Text declType(const ir::Expr &Node, const ir::Text &Value);

  ir::Function &Fn;
  std::vector<ir::Stmt *> &Outermost;
  std::vector<ir::Stmt *> *Out;
  std::vector<ir::Variable *> Temporaries;
  const ir::Expansion *Element = nullptr;
};

} // namespace movenext
