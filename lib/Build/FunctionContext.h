// Building one async function takes these steps, each in the file of that name:
//
//   ControlScan    finds the awaits and jumps, and refuses what cannot cross an await
//   NameScan       makes the variables, and notes what each name refers to
//   SelfScan       rewrites `this`, written or implied; CallerNames and ConstantUses are alike
//   StmtBuilder    builds the tree, with DeclBuilder and ExprBuilder
//   Signature      builds the stub and its inputs, with Captures
//   Companion      says whether callers can fuse it
#pragma once

#include "Analysis/Definition.h"
#include "Rewrites.h"

namespace movenext {

/// What goes around a lambda that names one element of a pack. For any other it is empty.
struct ElementWrapper {
  ir::Text Before, After, Call;
  std::vector<std::pair<ir::TokenRange, std::string>> Renames;

  void rename(Rewrites &In) const;
};

/// What the builders of all functions in a file share.
struct UnitContext {
  /// The `await` and `finally` tokens that belong to some async function.
  llvm::DenseSet<ir::TokenIndex> Claimed;
  /// Each place where a lambda names one element of a pack; see ElementLambdas.cpp.
  struct Element {
    std::string Name;
    ir::Text Pack;
  };
  llvm::DenseMap<ir::TokenIndex, Element> Elements;
  /// Names that companion functions have taken.
  ir::Names Globals;
};

struct FunctionContext : Definition {
  FunctionContext(const Definition &Written, UnitContext &Unit, ir::Function &Fn,
                  FunctionContext *Outer)
      : Definition(Written), Unit(Unit), Fn(Fn), Outer(Outer),
        Code(Outer ? &Outer->Code : nullptr) {}

  UnitContext &Unit;
  ir::Function &Fn;
  FunctionContext *Outer; ///< The async function that this one is written in.
  Rewrites Code;

  // From ControlScan.
  /// A statement is taken apart if it holds one of these tokens, which are in order.
  std::vector<ir::TokenIndex> Awaits;
  /// Each `[[finally]]`, and each init-capture that makes a temporary.
  std::vector<ir::TokenIndex> OtherReasons;
  std::vector<ir::TokenIndex> Labels;
  /// Each `case` and the `switch` that it belongs to.
  std::vector<std::pair<ir::TokenIndex, ir::TokenIndex>> Cases;
  /// Loops in which a `continue` has become a `goto`.
  llvm::DenseMap<const clang::Stmt *, std::string> ContinueLabels;
  std::vector<const clang::Stmt *> Returns;

  // From NameScan and SelfScan.
  struct Mention {
    ir::TokenIndex Where;
    bool IsTypeOnly = false;
  };
  llvm::DenseMap<const clang::ValueDecl *, ir::Variable *> Variables;
  llvm::DenseMap<const ir::Variable *, std::vector<Mention>> Mentions;
  /// The same, by token, for the lambdas.
  std::multimap<ir::TokenIndex, ir::Variable *> MentionsByToken;
  std::set<std::pair<const ir::Variable *, ir::TokenIndex>> Writes;
  /// References to enumerators, which may be qualified.
  llvm::DenseMap<const clang::ValueDecl *, std::vector<ir::TokenIndex>> EnumeratorUses;
  /// Each identifier that is looked up unqualified, and where.
  llvm::StringMap<std::vector<ir::TokenIndex>> Identifiers;
  std::vector<const clang::LambdaExpr *> PlainLambdas; ///< At any depth.
  std::vector<std::pair<const clang::ValueDecl *, ir::Variable *>> Captures;
  ir::Variable *Self = nullptr;
  /// What `this` has become inside each lambda that captures it.
  llvm::DenseMap<const clang::LambdaExpr *, ir::Text> SelfInLambda;
  ElementWrapper Wrapper;   ///< Around this lambda.
  bool NamesItself = false; ///< Its prologue asks for the function's name.
  /// From CallerNames: the closing bracket of each call that has been given its default arguments,
  /// and the constant that stands for `source_location::current()` at each place.
  llvm::DenseSet<ir::TokenIndex> CallsThatNameCaller;
  llvm::DenseMap<ir::TokenIndex, std::string> Locations;
  /// From ConstantUses: each name of a variable in a constant expression, and that expression.
  llvm::DenseMap<const clang::VarDecl *,
                 std::vector<std::pair<const clang::DeclRefExpr *, const clang::Expr *>>>
      ConstantUses;

  // While the tree is built.
  const ir::Branch *Under = nullptr;
  /// The statement that each Branch of a using-directive or using-declaration repeats.
  llvm::DenseMap<const ir::Branch *, const clang::DeclStmt *> Imports;
  llvm::DenseSet<const ir::Variable *> MovedVariables;
  /// The awaited calls of a template to itself, and which instantiation calls which.
  std::vector<ir::CallSite *> SelfCalls;
  llvm::DenseMap<const clang::FunctionDecl *, std::vector<const clang::FunctionDecl *>> SelfCallees;

  bool awaitsIn(ir::TokenRange Range) const;
  bool mustLower(ir::TokenRange Range) const;
  /// Whether a loop has to become `while (true)`, with its header in the body.
  bool hasLoweredHeader(const clang::Stmt &Loop) const;
  /// Whether the tokens might mean something else outside `Under`, for want of a `using`.
  bool needsImports(ir::TokenRange Range) const;
  /// What `__func__` is.
  std::string nameLiteral() const;

  struct Pack {
    ir::Text Name;
    bool IsType;
  };
  /// One of the packs that a pattern expands.
  Pack firstPack(const clang::Expr &Pattern);

  void mention(ir::Variable &Var, Mention How);
  /// The lambda's text is made when it is first needed, after the declarations before it.
  ir::Lambda &addLambda(ir::TokenRange Range);
};

void scanControl(FunctionContext &Context);
void scanNames(FunctionContext &Context);
void scanSelf(FunctionContext &Context);
void findConstantUses(FunctionContext &Context);
/// Lets the variable become a field. Returns whether it had any such use.
bool replaceConstantUses(FunctionContext &Context, const clang::VarDecl &Declared);
void buildBody(FunctionContext &Context);
/// Returns the rewrites of the signature.
Rewrites buildSignature(FunctionContext &Context);
/// Returns the text that has to stand between the signature and the stub's body.
ir::Text addCaptures(FunctionContext &Context, Rewrites &Signature);
ir::Text bodyAttributes(const FunctionContext &Context);
void buildCompanion(FunctionContext &Context, Rewrites &Signature);
void buildDirectives(FunctionContext &Context);

ElementWrapper wrapForElement(FunctionContext &Context, const clang::LambdaExpr &Lambda);
/// Whether the lambda is in a place where it may have a default capture.
bool canCapture(const clang::LambdaExpr &Lambda);

/// Removes `async` from its attribute list, and the list too if that leaves it empty.
void removeAsyncAttribute(const AnalysedFile &File, ir::TokenIndex Name, Rewrites &From);

} // namespace movenext
