// The three builders of a function's tree. They call each other as the grammar does.
#pragma once

#include "Analysis/Usage.h"
#include "Declarators.h"
#include "FunctionContext.h"

namespace movenext {

class StmtBuilder;
using Statements = std::vector<ir::Stmt *>;

class ExprBuilder {
public:
  ExprBuilder(FunctionContext &Context, const Usage &Uses, StmtBuilder &Stmts)
      : C(Context), Uses(Uses), Stmts(Stmts) {}

  /// A full expression.
  ir::Expr &build(const clang::Expr &E);
  /// The brackets and arguments of a direct initialiser, written over `Range`.
  ir::Expr &buildArguments(const clang::Expr &Init, ir::TokenRange Range);
  ir::TokenRange rangeOf(const clang::Expr &E) const;

private:
  ir::Expr &operand(const clang::Expr &E, bool InSequence);
  bool isWhole(const clang::Expr &Core) const;
  ir::Expr &core(const clang::Expr &Core, ir::TokenRange Range);
  void addOperands(ir::Expr &Node, llvm::ArrayRef<const clang::Expr *> Written);
  void buildPlain(ir::Expr &Node, const clang::Expr &Core);
  void buildAwait(ir::Expr &Node, const clang::Expr &Await);
  void buildLambda(ir::Expr &Node, const clang::LambdaExpr &Lambda);
  bool buildNew(ir::Expr &Node, const clang::CXXNewExpr &New);
  void buildExpansion(ir::Expr &Node, const clang::Expr &Core);

  // In ExprCalls.cpp.
  void addDefaultArguments(ir::Expr &Node, const clang::Expr &Core, bool NamesCaller);
  void findCallee(ir::CallSite &Site, const clang::Expr &Operand);

  // In ExprAggregates.cpp.
  std::vector<ir::Member> membersOf(const ir::Expr &Braces, llvm::ArrayRef<Use> Known);

  // In ExprFacts.cpp.
  void describe(ir::Expr &Node, const clang::Expr &Core, llvm::ArrayRef<Use> Known,
                bool InSequence);
  void makeList(ir::Expr &Node, llvm::ArrayRef<Use> Known);
  ir::Expr &addLayers(ir::Expr &Node, llvm::ArrayRef<Use> Known, bool InSequence);
  bool isDeferrable(const ir::Expr &Node, const clang::Expr &Core) const;
  llvm::ArrayRef<Use> usesOf(const clang::Expr &Core) const {
    return Uses.of(Uses.rangeOfCore(Core));
  }

  FunctionContext &C;
  const Usage &Uses;
  StmtBuilder &Stmts;
  ir::TokenRange Full; ///< The full expression being built.
  bool InExpansion = false;
  bool InOpenCall = false; ///< The operand's consumer may differ in an unseen instantiation.
};

class DeclBuilder {
public:
  DeclBuilder(FunctionContext &Context, const Usage &Uses, ExprBuilder &Exprs)
      : C(Context), Uses(Uses), Exprs(Exprs) {}

  /// A declaration that awaits, or that an await follows before `ScopeEnd`.
  void build(const clang::DeclStmt &Statement, ir::TokenRange Range, ir::TokenIndex ScopeEnd,
             Statements &Out);
  /// A written variable with an initialiser that the language supplies.
  void buildImplied(const clang::VarDecl &Var, ir::TokenRange Range, ir::Text Init,
                    Statements &Out);
  /// A variable that the language declares, as `auto&&` or `auto`.
  ir::Variable &buildHidden(const clang::VarDecl *Var, llvm::StringRef Name, bool IsReference,
                            ir::Expr &Init, Statements &Out);
  /// The type of a handler's parameter, written over `Range`.
  ir::Text typeOfCaught(const clang::VarDecl &Var, ir::TokenRange Range);

private:
  ir::Expr *buildInit(WrittenVariable &Written);
  void declare(const WrittenVariable &Written, ir::Expr *Init, Statements &Out);
  void describe(ir::Variable &Var, const clang::VarDecl &Written, ir::Stmt &Declare);
  void buildBindings(const clang::DecompositionDecl &Whole, Statements &Out);

  // In DeclTypes.cpp.
  void spellType(ir::Variable &Var, const WrittenVariable &Written);
  ir::Text deducedType(const WrittenVariable &Written, clang::TypeLoc Placeholder);

  // In MovedDecls.cpp.
  bool isConstant(const clang::VarDecl &Var) const;
  void moveConstant(const WrittenVariable &Written, ir::TokenIndex ScopeEnd, Statements &Out);
  bool canMoveThreadLocal(const WrittenVariable &Written) const;
  void moveThreadLocal(const WrittenVariable &Written, Statements &Out);
  void importNames(const clang::DeclStmt &Statement, ir::TokenRange Range, ir::TokenIndex ScopeEnd,
                   Statements &Out);
  void moveTag(const clang::TagDecl &Tag, ir::TokenIndex ScopeEnd);
  void moveWhole(const clang::DeclStmt &Statement, ir::TokenRange Range, ir::TokenIndex ScopeEnd);
  std::string claimName(const clang::NamedDecl &D, ir::TokenRange Scope);
  void passStaticToLambdas(ir::Variable &Var, const clang::VarDecl &Written);

  FunctionContext &C;
  const Usage &Uses;
  ExprBuilder &Exprs;
};

class StmtBuilder {
public:
  explicit StmtBuilder(FunctionContext &Context);

  ir::Stmt &buildBody();
  /// The statements of a GNU statement expression, all taken apart, since their types are needed.
  ir::Stmt &buildValueBlock(const clang::CompoundStmt &Block, bool HasValue);

private:
  ir::Stmt &block(const clang::Stmt &Statement);
  void build(const clang::Stmt &Statement, ir::TokenRange Range, ir::TokenIndex ScopeEnd,
             Statements &Out);
  void buildChildren(const clang::CompoundStmt &Block, Statements &Out,
                     const clang::Stmt *Stop = nullptr);
  void buildLabel(const clang::Stmt &Label, const clang::Stmt &Inner, ir::TokenRange Range,
                  ir::TokenIndex ScopeEnd, Statements &Out);
  ir::Stmt &buildTry(const clang::CXXTryStmt &Try);
  ir::Stmt &buildCatch(const clang::CXXCatchStmt &Catch);
  ir::Stmt &buildReturn(const clang::Stmt &Return);
  ir::Stmt &buildIf(const clang::IfStmt &If, ir::TokenRange Range);
  ir::Stmt &buildSwitch(const clang::SwitchStmt &Switch, ir::TokenRange Range);
  ir::Stmt &verbatim(ir::TokenRange Range);
  /// Adds an init-statement or condition variable, whose scope is that of its statement.
  void buildHeader(const clang::Stmt *Part, ir::TokenRange Whole, Statements &Out);
  ir::Expr &condition(const clang::Expr &Test, const clang::VarDecl *Var);
  ir::Stmt &scoped(Statements Header, ir::Stmt &Statement);

  // In LoopBuilder.cpp.
  ir::Stmt &buildLoop(const clang::Stmt &Loop, ir::TokenRange Range);
  ir::Stmt &buildRangeFor(const clang::CXXForRangeStmt &For, ir::TokenRange Range);
  void buildLoopTest(const clang::Expr *Test, const clang::DeclStmt *Var, ir::TokenRange Whole,
                     Statements &Out);

  FunctionContext &C;
  Usage Uses;
  ExprBuilder Exprs;
  DeclBuilder Decls;
  /// Declarations before this token are taken apart even if no await follows.
  ir::TokenIndex NeededUntil = 0;
};

} // namespace movenext
