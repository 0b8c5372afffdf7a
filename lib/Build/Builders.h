// The three builders of a function's tree. They call each other as the grammar does.
#pragma once

#include "Analysis/Usage.h"
#include "CallerNames.h"
#include "ConstantUses.h"
#include "Declarators.h"
#include "Signature.h"
#include "UsingScopes.h"

namespace movenext {

/// Builds `Fn.Body`.
Recursion buildBody(FunctionContext &Context, const Control &Flow, NameTable &Names,
                    CallerNames &Callers);

/// What the builders are given, and what they share as they go.
struct BodyContext {
  FunctionContext &C;
  const Control &Flow;
  const Usage &Uses;
  const ConstantUses &Constants;
  NameTable &Names;
  CallerNames &Callers;

  BranchStack &Branches;
  Recursion &Own;
  /// Those that are in the prologue now.
  llvm::DenseSet<const ir::Variable *> &MovedVariables;

  /// The lambda's text is made when it is first needed, after the declarations before it.
  ir::Lambda &addLambda(ir::TokenRange Range) const;
};

inline constexpr char DefaultTemporaryRefusal[] =
    "the temporary of a member's default initialiser cannot live across an await; give that "
    "member a value in the braces";

class StmtBuilder;
using Statements = std::vector<ir::Stmt *>;

class ExprBuilder : public BodyContext {
public:
  ExprBuilder(const BodyContext &Context, StmtBuilder &Stmts)
      : BodyContext(Context), Stmts(Stmts) {}

  /// A full expression.
  ir::Expr &build(const clang::Expr &E);
  /// The same, as one leaf if nothing in it has to be lowered.
  ir::Expr &buildIfNeeded(const clang::Expr &E);
  /// A full expression that gives a variable its type, so that braces make a list.
  ir::Expr &buildDeduced(const clang::Expr &E);
  /// The brackets and arguments of a direct initialiser, written over `Range`.
  ir::Expr &buildArguments(const clang::Expr &Init, ir::TokenRange Range);
  ir::TokenRange rangeOf(const clang::Expr &E) const;

private:
  void refuseDefaultTemporary(const clang::Expr &E) const;
  ir::Expr &operand(const clang::Expr &E, bool InSequence);
  bool isWhole(const clang::Expr &Core) const;
  bool isOverloaded(const clang::Expr &Core) const;
  ir::Expr &core(const clang::Expr &Core, ir::TokenRange Range);
  void addOperands(ir::Expr &Node, llvm::ArrayRef<const clang::Expr *> Written, bool InSequence);
  ir::Expr *buildControl(const clang::Expr &Core, ir::TokenRange Range);
  ir::PlainExpr &buildPlain(const clang::Expr &Core, ir::TokenRange Range);
  ir::Expr &buildAwait(const clang::Expr &Await, ir::TokenRange Range);
  ir::Expr &buildLambda(const clang::LambdaExpr &Lambda, ir::TokenRange Range);
  ir::Expr &buildStatements(const clang::StmtExpr &Block, ir::TokenRange Range);
  ir::Expr *buildNew(const clang::CXXNewExpr &New, ir::TokenRange Range);
  ir::Expr &buildExpansion(const clang::Expr &Core, ir::TokenRange Range);

  // In ExprCalls.cpp.
  void addDefaultArguments(ir::Expr &Node, const clang::Expr &Core, bool NamesCaller);
  void findCallee(ir::CallSite &Site, const clang::Expr &Operand);

  // In ExprAggregates.cpp.
  std::vector<ir::Member> membersOf(const ir::PlainExpr &Braces, llvm::ArrayRef<Use> Known);

  // In ExprFacts.cpp.
  void describe(ir::Expr &Node, const clang::Expr &Core, llvm::ArrayRef<Use> Known,
                bool InSequence);
  bool isDeferrable(const ir::Expr &Node, const clang::Expr &Core) const;

  // In ExprLayers.cpp.
  ir::Expr &addLayers(ir::Expr &Node, llvm::ArrayRef<Use> Known, bool InSequence);
  ir::Expr &asList(ir::PlainExpr &Braces, llvm::ArrayRef<Use> Known);

  llvm::ArrayRef<Use> usesOf(const clang::Expr &Core) const {
    return Uses.of(Uses.rangeOfCore(Core));
  }

  StmtBuilder &Stmts;
  ir::TokenRange Full; ///< The full expression being built.
  bool InExpansion = false;
  bool InOpenCall = false; ///< The operand's consumer may differ in an unseen instantiation.
};

/// Adds what one instantiation says about the object that would be stored for the node.
void addStorage(ir::Expr &Node, const Layer &Known, bool IsFirst);
/// Adds what becomes of the value if it is passed on and a later operand awaits.
void checkMovable(AnalysedFile &File, ir::Expr &Node, const Layer &Known, const Use &Where,
                  bool InSequence);
/// Call once every instantiation has had its say in those two.
void refuseMixedKeeping(ir::Expr &Node);

class DeclBuilder : BodyContext {
public:
  DeclBuilder(const BodyContext &Context, ExprBuilder &Exprs)
      : BodyContext(Context), Exprs(Exprs) {}

  /// A declaration that awaits, or that an await follows before `ScopeEnd`.
  void build(const clang::DeclStmt &Statement, ir::TokenRange Range, ir::TokenIndex ScopeEnd,
             Statements &Out);
  /// A written variable with an initialiser that the language supplies.
  void buildImplied(const clang::VarDecl &Var, ir::TokenRange Range, ir::Text Init,
                    Statements &Out);
  /// A variable that the language declares, as `auto&&` or `auto`.
  ir::Variable &buildHidden(const clang::VarDecl *Var, llvm::StringRef Name, bool IsReference,
                            ir::Expr &Init, Statements &Out);
  /// The parameter of a handler that awaits, written over `Range`.
  void buildCaught(const clang::VarDecl &Var, ir::TokenRange Range, ir::Stmt &Catch);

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
  bool isUsedInLocalClass(const clang::VarDecl &Var) const;
  bool movesToHolder(const WrittenVariable &Written) const;
  void moveToHolder(const WrittenVariable &Written, Statements &Out);
  void importNames(const clang::DeclStmt &Statement, ir::TokenRange Range, ir::TokenIndex ScopeEnd,
                   Statements &Out);
  void moveTag(const clang::TagDecl &Tag, ir::TokenIndex ScopeEnd);
  void moveWhole(const clang::DeclStmt &Statement, ir::TokenRange Range, ir::TokenIndex ScopeEnd);
  std::string claimName(const clang::NamedDecl &D, ir::TokenRange Scope);
  bool isUsedOutside(llvm::StringRef Name, ir::TokenRange Scope) const;
  bool needsNoVariable(ir::TokenRange Range, const clang::VarDecl &Declared) const;
  void requireNoStatic(ir::TokenRange Range) const;
  void requireNoImports(ir::TokenRange Range) const;
  void passStaticToLambdas(ir::Variable &Var, const clang::VarDecl &Written);

  ExprBuilder &Exprs;
};

class StmtBuilder : BodyContext {
public:
  explicit StmtBuilder(const BodyContext &Context)
      : BodyContext(Context), Exprs(Context, *this), Decls(Context, Exprs) {}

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
  ir::Stmt &buildJump(const Control::Jump &Jump);
  ir::Stmt &buildReturn(const clang::Stmt &Return);
  ir::Stmt &buildIf(const clang::IfStmt &If, ir::TokenRange Range);
  ir::Stmt &buildSwitch(const clang::SwitchStmt &Switch, ir::TokenRange Range);
  ir::Stmt &verbatim(ir::TokenRange Range);
  /// Adds an init-statement or condition variable, whose scope is that of its statement.
  void buildHeader(const clang::Stmt *Part, ir::TokenRange Whole, Statements &Out);
  ir::Expr &condition(const clang::Expr &Test, const clang::VarDecl *Var);
  ir::Stmt &scoped(Statements Header, ir::Stmt &Statement);

  // In LoopBuilder.cpp.
  ir::Stmt &addLoop(enum ir::Stmt::Kind Kind, const clang::Stmt &Loop, ir::TokenRange Range);
  void buildTest(ir::Stmt &Loop, const clang::Expr *Test, const clang::DeclStmt *Var);
  ir::Stmt &buildFor(const clang::ForStmt &For, ir::TokenRange Range);
  ir::Stmt &buildWhile(const clang::WhileStmt &While, ir::TokenRange Range);
  ir::Stmt &buildDo(const clang::DoStmt &Do, ir::TokenRange Range);
  ir::Stmt &buildRangeFor(const clang::CXXForRangeStmt &For, ir::TokenRange Range);

  ExprBuilder Exprs;
  DeclBuilder Decls;
  /// Declarations before this token are taken apart even if no await follows.
  ir::TokenIndex NeededUntil = 0;
};

} // namespace movenext
