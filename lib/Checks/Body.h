#pragma once

#include "Analysis/AnalysedFile.h"
#include "Analysis/Types.h"
#include "Analysis/Usage.h"
#include "Flow.h"

namespace movenext {

/// An index of one function's own evaluated code: not the bodies of its lambdas and local classes,
/// nor the operands of `sizeof` and its like.
class Body {
public:
  /// Positions in `Nodes`. `End` is excluded.
  struct Span {
    unsigned Begin = 0, End = 0;

    bool contains(Span Inner) const { return Begin <= Inner.Begin && Inner.Begin < End; }
  };

  Body(const AnalysedFile &File, const clang::FunctionDecl &Decl, bool IsAsync);

  const clang::FunctionDecl &Decl;
  const clang::Stmt &Root;
  const bool IsAsync;
  /// Each statement and expression, before those inside it.
  std::vector<const clang::Stmt *> Nodes;
  std::vector<const clang::Expr *> Awaits;
  std::vector<const clang::VarDecl *> Locals; ///< Without the parameters.
  /// The parameters and locals for which it awaits `dispose_async`.
  std::vector<const clang::VarDecl *> Disposed;
  /// Each `[[finally]]` block, after the statement that it protects.
  std::vector<std::pair<const clang::Stmt *, const clang::Stmt *>> Finallys;

  /// False for what only the flow graph holds, such as the parts of a declaration.
  bool has(const clang::Stmt &Node) const { return Places.contains(&Node); }
  Span span(const clang::Stmt &Node) const { return Places.lookup(&Node).Extent; }
  /// Whether `Inner`, which may be null, is `Outer` or a part of it.
  bool contains(const clang::Stmt &Outer, const clang::Stmt *Inner) const {
    return Inner && span(Outer).contains(span(*Inner));
  }
  llvm::ArrayRef<const clang::Stmt *> nodesIn(const clang::Stmt &Node) const;
  const clang::Stmt *parent(const clang::Stmt &Node) const { return Places.lookup(&Node).Parent; }
  /// What takes the value, past parentheses and implicit steps. For the object of a member call,
  /// that is the call.
  const clang::Stmt *consumer(const clang::Expr &Value) const;
  /// Whether nothing takes the value, as in an expression statement.
  bool isDiscarded(const clang::Expr &Value) const;
  /// The operand, if the node is an await.
  const clang::Expr *awaited(const clang::Stmt &Node) const;
  /// The only statement of the function, or the operand if that is a `return`.
  const clang::Expr *soleExpression() const;

  /// Whether it is a parameter or an automatic variable of this function.
  bool owns(const clang::ValueDecl &Var) const { return Scopes.contains(&Var); }
  /// What runs while the variable is alive, from the end of its initialiser.
  Span scope(const clang::ValueDecl &Var) const { return Scopes.lookup(&Var); }
  /// Whether control has left the variable's scope when it reaches the node.
  bool isOutside(const clang::Stmt &Node, const clang::ValueDecl &Var) const;
  llvm::ArrayRef<const clang::DeclRefExpr *> uses(const clang::ValueDecl &Var) const;
  /// Whether this use of a pointer or view may make it point elsewhere.
  bool mayRebind(const clang::DeclRefExpr &Use) const;
  bool isRebound(const clang::ValueDecl &Var) const { return Rebound.contains(&Var); }
  /// Whether what the variable holds may be handed to another owner.
  bool isMoved(const clang::ValueDecl &Var) const { return Moved.contains(&Var); }
  /// Whether the variable is in the operand of an await, or is the range of a loop that has one.
  bool isAwaited(const clang::ValueDecl &Var) const;
  bool disposes(const clang::ValueDecl &Var) const { return llvm::is_contained(Disposed, &Var); }
  /// Whether it does, and the variable is then sure to have its work still: it has not been moved,
  /// returned or detached.
  bool waitsAtEndOf(const clang::ValueDecl &Var) const;
  /// The nodes that run first after such a wait.
  std::vector<const clang::Stmt *> afterDisposals() const;
  /// Where the first `[[finally]]` block that uses the variable ends.
  std::optional<unsigned> cleanedUpAt(const clang::ValueDecl &Var) const;

  const Flow &flow(bool FollowsExceptions) const;

private:
  struct Place {
    const clang::Stmt *Parent = nullptr;
    Span Extent;
  };

  void add(const clang::Stmt *Node, const clang::Stmt *Parent);
  void addScopes(const clang::DeclStmt &Declaration);
  void addUse(const clang::DeclRefExpr &Use);

  llvm::DenseMap<const clang::Stmt *, Place> Places;
  llvm::DenseMap<const clang::ValueDecl *, Span> Scopes;
  llvm::DenseMap<const clang::ValueDecl *, llvm::SmallVector<const clang::DeclRefExpr *, 2>> Uses;
  llvm::DenseMap<const clang::ValueDecl *, unsigned> CleanUps;
  llvm::DenseSet<const clang::ValueDecl *> Rebound, Moved;
  mutable std::optional<Flow> Flows[2];
};

} // namespace movenext
