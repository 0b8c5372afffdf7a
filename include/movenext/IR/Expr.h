// Expressions are taken apart only as far as an await, or a temporary that may have to outlive one.
// Everything below that is one leaf of text.
#pragma once

#include "movenext/IR/Text.h"

#include <string>
#include <vector>

namespace movenext::ir {

struct Branch;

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

/// A direct call of an async function, which is what fusion looks for.
struct CallSite {
  Function *Callee = nullptr;
  TokenIndex Name = NoToken;
  /// Why the callee's machine cannot be embedded, if it cannot.
  std::string Obstacle;
};

struct Expr;

/// A member or element of an aggregate that is built piece by piece, where it will stay.
struct Member {
  std::string Path; ///< From the aggregate, as `.first[2]`.
  Expr *Value;
  bool HasDestructor;
};

struct Expr {
  enum Kind : unsigned char {
    Plain, ///< Any operator, call or list. It evaluates each operand once.
    Await, ///< One operand.
    And,   ///< Two operands, as have Or and Comma.
    Or,
    Conditional, ///< Three operands.
    Elvis,       ///< GNU `a ?: b`.
    Comma,       ///< `Type` is its text without the left operand.
    Conversion,  ///< An implicit conversion of one operand to `Type`.
    List,        ///< Braces over an array, of `Type`. An Operand piece in that stands for them.
    Default,     ///< A default argument, which the call spells only if it has to be kept.
    New,         ///< `new Type`, with a class's own allocator. The operand is the initialiser.
    Statements,  ///< A GNU statement expression. If it has a value, `Body` ends in an Evaluate.
    Closure,     ///< A lambda with an await, or a temporary, in an init-capture.
    Expansion,   ///< A pack expansion or fold. The pattern is last if it `FoldsLeft`, else first.
  } Kind = Plain;

  /// The expression, with an Operand piece for each operand.
  Text Code;
  /// In order of evaluation.
  std::vector<Expr *> Operands;
  TokenRange Range;

  Keeping Keep = Keeping::Identity;
  /// Appended when the expression is kept, to spell out an `operator->` that was implicit.
  std::string KeptSuffix;
  /// Why it cannot be kept, if it cannot.
  std::string Refusal;

  /// Set for braces in which an element would otherwise be kept, and then be seen to move. It has
  /// the members that the braces leave out too.
  std::vector<Member> Members;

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
  bool IsSequenced = false;  ///< C++ fixes the order of its operands.
  bool IsBuiltin = false;    ///< An operator to which value categories make no difference.
  bool IsBraced = false;     ///< A braced list with no type before it.
  bool ThrowsFirst = false;  ///< It may throw before it has evaluated its operands.

  /// Braces whose designators pass over a member that has to be built in its turn.
  bool SkipsTimelyMember = false;

  // Of the whole subtree; see `summarise`.
  bool Pauses = false; ///< It needs statements of its own, as an await does.
  bool MakesTemporary = false;
  bool MayHideTemporary = false; ///< In an instantiation that the tool has not seen.
  bool InvitesWarnings = false;  ///< If it is repeated in the type of a field.

  Text Type;                         ///< Conversion, List, New and Expansion.
  InitStyle Style = InitStyle::Copy; ///< Conversion.
  bool BindsReference = false;       ///< Conversion: only some instantiations make a temporary.
  Stmt *Body = nullptr;  ///< Statements; or for `await emit(v)`, the `return` that it may cause.
  Lambda *Lam = nullptr; ///< Closure.
  std::string Operator;  ///< Expansion: that of a fold, or empty. Default: the comma before it.
  Text Count;            ///< Expansion: the number of elements. `Type` names one of its packs.
  bool FoldsLeft = false;

  // Await.
  bool AwaitsTask = false; ///< So nobody can tell when the awaiter is destroyed.
  bool AwaiterIsTrivial = false;
  bool AwaiterIsEmpty = false;
  bool AwaiterIsRelocatable = false; ///< Between `is_completed` and `on_completed`.
  CallSite Call;

  /// Computes the subtree flags, once the operands are complete.
  void summarise();
  /// The expression as it was written.
  Text written() const;
};

} // namespace movenext::ir
