// The order in which an expression evaluates its operands. Where C++ leaves that open, it is the
// order in which they are written.
#pragma once

#include "Expressions.h"

namespace movenext {

/// The binary or overloaded operator that an expression applies, or `OO_None`. `.*` counts as
/// `->*`.
clang::OverloadedOperatorKind operatorOf(const clang::Expr &Core);

/// The written operands, in the order that they run: in `a = b`, that is `b` and then `a`.
Operands operandsInOrder(const clang::Expr &Core);

/// The same for all of a node's children, written or not. Some may be null.
llvm::SmallVector<const clang::Stmt *, 4> childrenInOrder(const clang::Stmt &Parent);

/// Whether C++17 finishes each operand before it starts the next. A braced list does too, but only
/// its tokens show that in a template, so that is left to the caller.
bool isSequenced(const clang::Expr &Core);

} // namespace movenext
