// Expressions are taken apart only as far as an await, or a temporary that may have to outlive one.
// Everything below that is one leaf of text.
#pragma once

#include "movenext/IR/Text.h"

#include "llvm/Support/Casting.h"

#include <string>
#include <vector>

namespace movenext::ir {

struct Branch;
struct Expr;

/// What to store when an operand has to be evaluated ahead of the expression that uses it.
enum class Keeping : unsigned char {
  Value,      ///< A prvalue.
  Copy,       ///< A glvalue that is read or copied.
  ScalarCopy, ///< In a template: Copy for a scalar, and otherwise Identity.
  Identity,   ///< A glvalue that is bound, or an expression of unknown category.
  Effect,     ///< It has no value.
  Operands,   ///< It cannot be stored, as `object.method` cannot; its operands can.
};

/// How a variable's initialiser is written.
enum class InitStyle : unsigned char {
  None,
  Copy,       ///< `= e`, where `(e)` would mean the same.
  StrictCopy, ///< `= e`, where `(e)` could pick an explicit constructor.
  CopyList,   ///< `= {...}`; the braces are part of the expression.
  Direct,     ///< `(...)` or `{...}`; the brackets are part of the expression.
};

/// What is known of any expression's value, in every instantiation. The defaults assume the worst.
struct ValueFacts {
  Keeping Keep = Keeping::Identity;
  /// Why it cannot be kept, if it cannot.
  std::string Refusal;
  /// Set if its type is valid only in that branch.
  const Branch *Under = nullptr;

  bool IsDeferrable = false; ///< Evaluating it later gives the same result.
  bool IsTemporary = false;  ///< It makes an object that must last to the end of the statement.
  bool IsExtended = false;   ///< That object lasts to the end of the scope.
  bool HasDestructor = true; ///< The stored value may have one.
  bool EndsQuietly = false;  ///< It runs no user code.
  bool IsAssignable = false; ///< The stored value is a scalar.
  bool HasEffects = true;    ///< Evaluating it may change something, or throw.
  bool MoveShows = false;    ///< A program could tell if the value were kept and moved.
};

/// What holds of an expression if it does of any operand; see `Expr::summarise`.
struct SubtreeFacts {
  bool Pauses = false; ///< It needs statements of its own, as an await does.
  bool MakesTemporary = false;
  bool MayHideTemporary = false; ///< In an instantiation that the tool has not seen.
  bool InvitesWarnings = false;  ///< If it is repeated in the type of a field.
};

/// A member or element of an aggregate that is built piece by piece, where it will stay.
struct Member {
  std::string Path; ///< From the aggregate, as `.first[2]`.
  bool IsElement;   ///< Of an array.
  Expr *Value;
  InitStyle Style;
  bool HasDestructor;
  bool IsArray;
  bool HoldsString; ///< A string literal fills it, or an array inside it.
};

struct Expr : ValueFacts, SubtreeFacts {
  enum Kind : unsigned char {
    Plain,
    List,
    Conversion,
    Arrow,
    Default,
    Await,
    Choice,
    Comma,
    New,
    Statements,
    Closure,
    Expansion,
  };
  const enum Kind Kind;

  /// The expression, with an Operand piece for each operand.
  Text Code;
  /// In order of evaluation.
  std::vector<Expr *> Operands;
  TokenRange Range;

  explicit Expr(enum Kind Kind) : Kind(Kind) {}
  virtual ~Expr() = default;

  /// Computes the SubtreeFacts, once the operands are complete.
  void summarise();
  /// The expression as it was written.
  Text written() const;
  /// Whether it is a braced list with no type before it.
  bool isBraced() const;
  /// Empty unless it makes an aggregate that has to be built piece by piece.
  llvm::ArrayRef<Member> members() const;
  /// The statements that it holds, if any.
  Stmt *body() const;
};

/// Gives a node type its kind, for `isa` and `cast`.
template <enum Expr::Kind Own, class Base = Expr> struct ExprOf : Base {
  explicit ExprOf(enum Expr::Kind Kind = Own) : Base(Kind) {}
  static bool classof(const Expr *Node) { return Node->Kind == Own; }
};

/// The kinds that can make an aggregate.
struct ObjectExpr : Expr {
  using Expr::Expr;
  static bool classof(const Expr *Node) { return Node->Kind <= Conversion; }

  /// Set for braces in which an element would otherwise be kept, and then be seen to move. It has
  /// the members that the braces leave out too.
  std::vector<Member> Members;
};

/// Any operator, call or list that evaluates each operand once. With no operands it is a leaf.
struct PlainExpr : ExprOf<Expr::Plain, ObjectExpr> {
  bool IsSequenced = false; ///< C++ fixes the order of its operands.
  bool IsBuiltin = false;   ///< An operator to which value categories make no difference.
  bool IsBraced = false;
  bool IsCall = false;      ///< Or anything else whose `decltype` shows its value category.
  bool ThrowsFirst = false; ///< It may throw before it has evaluated its operands.
  /// Braces whose designators pass over a member that has to be built in its turn.
  bool SkipsTimelyMember = false;
};

/// The braces of an `initializer_list` whose array has to outlast them.
struct ListExpr : ExprOf<Expr::List, ObjectExpr> {
  Text ArrayType; ///< An Operand piece in it stands for the braces.
};

/// An implicit conversion of its operand.
struct ConversionExpr : ExprOf<Expr::Conversion, ObjectExpr> {
  Text Type;
  InitStyle Style = InitStyle::Copy;
  bool BindsReference = false; ///< Only some instantiations make a temporary.
};

/// The `operator->` that `->` calls on its operand.
struct ArrowExpr : ExprOf<Expr::Arrow> {
  bool IsImplicit = true; ///< `Code` does not spell the call.
};

/// A default argument, with the comma before it.
struct DefaultExpr : ExprOf<Expr::Default> {
  bool IsRequired = false; ///< Otherwise the call spells it only if it has to be kept.
};

inline constexpr llvm::StringLiteral RecursiveCall = "it is recursive";

/// A direct call of an async function, which is what fusion looks for.
struct CallSite {
  Function *Callee = nullptr;
  TokenIndex First = NoToken, Name = NoToken;
  bool CallsArrow = false; ///< Its object comes from a smart pointer.
  /// Why the callee's machine cannot be embedded, if it cannot.
  std::string Obstacle;
  bool MayTakeFrame = false; ///< It calls something of the user's that may give a task.
};

struct AwaitExpr : ExprOf<Expr::Await> {
  bool AwaitsTask = false; ///< So nobody can tell when the awaiter is destroyed.
  bool AwaiterIsTrivial = false;
  bool RefersToTask = false; ///< As the result of `configure_await` does.
  bool AwaiterIsEmpty = false;
  bool AwaiterIsRelocatable = false; ///< Between `is_completed` and `on_completed`.
  CallSite Call;
  /// In a function that forks, what the operand is; see Analysis/Forks.h.
  enum : unsigned char { None, LastCall, OtherTask } Joining = None;
  Stmt *Exit = nullptr; ///< For `await emit(v)`, the `return` that it may cause.
  /// Where a failure jumps to a `[[finally]]`: what keeps it meanwhile, and the label.
  Variable *Pending = nullptr;
  std::string Finally;
  /// The label at which an abandoned function goes on from here. If there is none, it returns.
  std::string Abandoned;
  bool IsGroupWait = false; ///< It is what stands there; see Passes/Abandonment.cpp.

  /// Without exceptions only a task can, and what holds one has a destructor.
  bool mayFail() const { return (!AwaiterIsTrivial || RefersToTask) && !Exit; }
  /// The statement by which an abandoned function goes on.
  std::string wayOut() const { return Abandoned.empty() ? "return;" : "goto " + Abandoned + ";"; }
};

/// Its first operand decides whether each of the others runs.
struct ChoiceExpr : ExprOf<Expr::Choice> {
  enum Form : unsigned char { And, Or, Conditional, Elvis /* GNU `a ?: b` */ } Form = And;
};

struct CommaExpr : ExprOf<Expr::Comma> {
  bool HasParentheses = false;
};

/// `new Type`, with a class's own allocator. The operand is the initialiser.
struct NewExpr : ExprOf<Expr::New> {
  Text Type;
};

/// A GNU statement expression.
struct StatementsExpr : ExprOf<Expr::Statements> {
  Stmt *Body = nullptr;
  Stmt *Value = nullptr; ///< The Evaluate that ends `Body`, or a protected Block inside that.
};

/// A lambda with an await, or a temporary, in an init-capture. Those are the operands.
struct ClosureExpr : ExprOf<Expr::Closure> {
  Lambda *Lam = nullptr;
};

/// A pack expansion or a fold. The pattern is the last operand if it `FoldsLeft`, else the first.
struct ExpansionExpr : ExprOf<Expr::Expansion> {
  enum Fold : unsigned char { None, And, Or, Sequence, Other } Fold = None;
  std::string Operator;
  bool FoldsLeft = false;
  bool IsBuiltin = false;
  Text Count;  ///< The number of elements.
  Text Anchor; ///< A type that names one of its packs.
};

} // namespace movenext::ir
