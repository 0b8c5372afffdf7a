// Statements. One with no await in it is a single Verbatim leaf. Verifier.h says which kinds exist
// after each pass.
#pragma once

#include "movenext/IR/Expr.h"

#include <string>
#include <vector>

namespace movenext::ir {

struct Expansion;

struct Stmt {
  enum Kind : unsigned char {
    // As they are written.
    Block,    ///< `Children`, in a scope.
    Verbatim, ///< `Code`.
    Comments, ///< Those that stand before the token `Range.First`.
    Evaluate, ///< `Value;`
    Declare,  ///< `Var`, initialised by `Value`. `Code` is the declaration up to the initialiser.
    Constant, ///< Where one stood that is now in the prologue. `Code` would define it again.
    If,       ///< `Value`, then one or two Blocks. `Code` is the keywords.
    /// Each loop has three Blocks: what comes first, what each round declares, and the body.
    /// Its test is `Value`. `Code` and `Tail` are the words of a `while` or `do` whose test does
    /// not pause.
    For,
    While,
    Do,
    RangeFor, ///< The first Block ends by declaring the position and the end.
    Switch,   ///< `Value`, and a Block.
    Label,    ///< `Code`: a user's label or `case`.
    Try,      ///< A Block, then Catch statements.
    Catch,    ///< `catch (Code)`, and a Block. `Tail` is the type. If it awaits, see `Var`, `Copy`.
    /// The protected Block, which spans `Range`, and the Block that follows it. If that needs the
    /// exception that has left the first, it is in `Var`.
    Finally,
    Return, ///< With or without a `Value`.
    Jump,   ///< `Code`, which goes that `Way` to the statement at `Target`.
    Throw,  ///< Of the operand `Code`, which nothing in the function could see go by.
    // From the loops pass.
    Loop, ///< `Code`, a Block, and `Tail`. The header has no await.
    // From the handlers pass.
    Store, ///< Leaves the `Value` of a `return` in `Var`.
    // From spilling.
    Assign, ///< Builds `Var`, declared earlier with no value, from `Value`.
    Await,  ///< Pauses unless the awaiter `Var` is complete. `Value` is the await as written.
    End,    ///< The end of the full expression that the temporary `Var` belongs to.
    // From the states pass.
    Guard,    ///< From here on, leaving the scope destroys the field `Var`.
    Release,  ///< Dismisses that guard.
    Dispatch, ///< `switch (state)` over `Cases`, or on the copy `Name`.
    Entry,    ///< The label `Name`, which a Dispatch jumps to.
  } Kind;

  TokenRange Range;
  Text Code, Tail;
  Expr *Value = nullptr;
  Variable *Var = nullptr;
  std::vector<Stmt *> Children;

  InitStyle Style = InitStyle::None;
  bool HasLabel = false;   ///< It is, or its text holds, a label of the user's.
  bool HasCase = false;    ///< Likewise for a `case` of a `switch` outside it.
  bool OpensScope = false; ///< Verbatim: it declares names for the rest of its block.
  bool NeverEnds = false;  ///< Block: it is left only by a jump or an exception.
  bool IsSealed = false;   ///< No jump may enter it: an `if constexpr`, or a loop with a pragma.
  bool IsScalar = false;   ///< What a loop tests, or a handler catches.
  bool MayBeVoid = false;  ///< Return: in some instantiations the value is a void expression.
  bool IsFailure = false;  ///< Return: the value is the failure of an await, which it passes on.
  bool IsDeferred = false; ///< Declare: an Assign builds the variable, on some paths.
  /// In a pack expansion: the statement runs for one element only.
  const Expansion *Element = nullptr;

  /// Return: the local object that is the result as it is, if something may know its address.
  /// Finally: the variable that it disposes of.
  Variable *Subject = nullptr;
  Expr *Step = nullptr; ///< For.
  Stmt *Copy = nullptr; ///< Catch: declares `Var`, if that is a copy. Its initialiser is empty.

  /// Jump, and a loop's own first token.
  TokenIndex Target = NoToken;
  enum Way : unsigned char { Break, Continue, Goto } Way = Goto;

  // Await.
  std::string Name; ///< Of the label at which it resumes.
  unsigned State = 0;
  bool IsFused = false;
  bool IsInlined = false;         ///< The fused callee's body is copied here.
  bool HasWitness = false;        ///< A handler, destructor or builder could tell that it throws.
  bool ForwardsException = false; ///< A task's exception can be passed on without a throw.
  bool ThrowsInPlace = false;     ///< The function has a handler that it may be thrown to.
  AwaitExpr &awaited() const { return *llvm::cast<AwaitExpr>(Value); }

  struct Case {
    unsigned FirstState, LastState;
    std::string Label;
  };
  std::vector<Case> Cases;

  Stmt(enum Kind Kind, TokenRange Range) : Kind(Kind), Range(Range) {}
};

} // namespace movenext::ir
