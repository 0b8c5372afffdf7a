// Statements. One with no await in it is a single Verbatim leaf.
#pragma once

#include "movenext/IR/Expr.h"

#include <string>
#include <vector>

namespace movenext::ir {

struct Expansion;

struct Stmt {
  enum Kind : unsigned char {
    // From the frontend.
    Block,    ///< `Children`, in a scope.
    Verbatim, ///< `Code`.
    Comments, ///< Those that stand before the token `Range.First`.
    Evaluate, ///< `Value;`
    Declare,  ///< `Var`, initialised by `Value`. `Code` is the declaration up to the initialiser.
    If,       ///< `Value`, then one or two Blocks. `Code` is the keywords.
    Loop,     ///< `Code`, a Block, and `Tail`. The header has no await.
    Switch,   ///< `Value`, and a Block.
    Label,    ///< `Code`: a user's label or `case`.
    Try,      ///< A Block, then Catch statements.
    Catch,    ///< `catch (Code)`, and a Block. `Tail` is the exception's type alone.
    Finally,  ///< The protected Block, which spans `Range`, and the Block that follows it.
    Return,   ///< With or without a `Value`.
    Jump,     ///< `Code`: a `break`, `continue` or `goto` whose destination is at `Target`.
    // From the handlers pass.
    Store, ///< Leaves the `Value` of a `return` in `Var`.
    // From spilling.
    Assign, ///< Builds `Var`, declared earlier with no value, from `Value`.
    Await,  ///< Pauses unless the awaiter `Var` is complete. `Value` is the await as written.
    End,    ///< The end of the full expression that the temporary `Var` belongs to.
    // From the states pass.
    Guard,    ///< From here on, leaving the scope destroys the field `Var`.
    Release,  ///< Dismisses that guard.
    Dispatch, ///< `switch (state)`, over `Cases`.
    Entry,    ///< The label `Code`, which a Dispatch jumps to.
  } Kind;

  TokenRange Range;
  Text Code, Tail;
  Expr *Value = nullptr;
  Variable *Var = nullptr;
  std::vector<Stmt *> Children;

  InitStyle Style = InitStyle::None;
  TokenIndex Target = NoToken;
  bool HasLabel = false;    ///< It is, or its text holds, a label of the user's.
  bool HasCase = false;     ///< Likewise for a `case` of a `switch` outside it.
  bool OpensScope = false;  ///< Verbatim: it declares names for the rest of its block.
  bool IsConstexpr = false; ///< If.
  bool MayBeVoid = false;   ///< Return: in some instantiations the value is a void expression.
  bool IsDeferred = false;  ///< Declare: an Assign builds the variable, on some paths.
  /// In a pack expansion: the statement runs for one element only.
  const Expansion *Element = nullptr;

  // Await.
  unsigned State = 0;
  bool IsFused = false;
  bool ForwardsException = false; ///< A task's exception can be passed on without a throw.

  struct Case {
    unsigned FirstState, LastState;
    std::string Label;
  };
  std::vector<Case> Cases;

  Stmt(enum Kind Kind, TokenRange Range) : Kind(Kind), Range(Range) {}
};

} // namespace movenext::ir
