#pragma once

#include "movenext/IR/Function.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace movenext::ir {

/// Calls `Visit` on each piece of the statement's own text, but not that of its children.
void forEachPiece(const Stmt &Statement, llvm::function_ref<void(const Piece &)> Visit);

/// Calls `Visit` on each statement directly inside this one, in source order, including those that
/// stand inside its text and its expression.
void forEachChild(const Stmt &Statement, llvm::function_ref<void(Stmt &)> Visit);

/// Calls `Visit` on each await in the statement and those inside it, before spilling.
void forEachAwait(const Stmt &Statement, llvm::function_ref<void(AwaitExpr &)> Visit);

/// Calls `Visit` on each variable that the text uses, through a lambda or a structured binding too.
void forEachVariable(const Text &Code, llvm::function_ref<void(Variable &)> Visit);

/// Whether the variable's type is written in a way that means the same anywhere in the function.
bool isSelfContained(const Variable &Var);

/// Whether the statement contains an await, written or implied, before or after spilling.
bool pauses(const Stmt &Statement);

/// The function's Await statements, in the order of their states. Spilling makes them.
std::vector<const Stmt *> awaitsOf(const Function &Fn);

/// Whether the variable is a field that may hold an object while the lowered function pauses there.
bool isAliveAt(const Variable &Var, const Stmt &Await);

} // namespace movenext::ir
