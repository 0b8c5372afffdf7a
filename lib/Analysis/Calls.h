// The parts of a call, and whether an exception can come out of it.
#pragma once

#include "Parse/Clang.h"

namespace movenext {

/// The object of a call of a method or member operator, or null.
const clang::Expr *objectArgument(const clang::CallExpr &Call);
/// The arguments that go with the callee's parameters.
llvm::ArrayRef<const clang::Expr *> arguments(const clang::CallExpr &Call);

/// Whether the node itself may throw, apart from its operands. `Callee` is asked about a function
/// whose declaration leaves that open.
bool mayThrow(const clang::Stmt &Node,
              llvm::function_ref<bool(const clang::FunctionDecl &)> Callee);
/// The same for a call of the function, which is null if it is not known.
bool mayThrow(const clang::FunctionDecl *Function,
              llvm::function_ref<bool(const clang::FunctionDecl &)> Callee);

} // namespace movenext
