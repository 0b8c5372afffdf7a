// Choices of layout that change how the output reads, and not what it does.
#pragma once

#include "movenext/IR/Function.h"

namespace movenext {

/// A block's statements, in which each added block that scopes nothing is replaced by its own.
std::vector<const ir::Stmt *> withoutNeedlessBraces(const ir::Stmt &Block);

/// The source of each await, by the first of the statements that evaluate its operand.
llvm::DenseMap<const ir::Stmt *, ir::TokenRange>
findAwaitStarts(llvm::ArrayRef<const ir::Stmt *> Statements);

/// Whether the statement only pauses, resumes or looks after a field, with none of the user's code.
bool isStep(const ir::Stmt &Statement);

/// Whether it is a `static_assert` that the tool has added. Its `Tail` is the message.
bool isAddedAssertion(const ir::Stmt &Statement);

/// For an `if` that needs no braces, as `if (!more) break;` does not: its one statement.
const ir::Stmt *soleGeneratedStatement(const ir::Stmt &If);

} // namespace movenext
