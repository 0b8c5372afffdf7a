// Finds, among the nodes that Clang adds, the expressions that were written.
#pragma once

#include "Parse/Clang.h"

namespace movenext {

/// The expression directly inside parentheses or something implicit. Null for any other.
const clang::Expr *stepInside(const clang::Expr *E);

/// Steps over parentheses and everything implicit, to the expression that was written.
const clang::Expr *writtenCore(const clang::Expr *E);

/// Whether `Part`, which may be null, or anything under it is of one of the classes.
template <class... Nodes> bool containsNode(const clang::Stmt *Part) {
  return Part &&
         (llvm::isa<Nodes...>(Part) || llvm::any_of(Part->children(), containsNode<Nodes...>));
}

/// Whether `Init` fills an array from a string literal: one of `Type`, or one inside an aggregate.
bool fillsWithString(clang::QualType Type, const clang::Expr *Init);

/// The operand of a `return`, with its conversions to the result type. Null for any other
/// statement.
const clang::Expr *returnedValue(const clang::Stmt &Statement);

/// Whether the type of the expression, or of an operand, depends on a template parameter.
bool hasDependentPart(const clang::Expr &E);

llvm::SmallVector<const clang::Expr *, 4> defaultArgumentsOf(const clang::Expr &Call);

/// What an explicit cast converts: the argument of its constructor, if it calls one.
const clang::Expr *castOperand(const clang::ExplicitCastExpr &Cast);

/// Whether a member that braces leave out is bound to a temporary by its default initialiser. The
/// source has no place for that temporary. One in an argument does not last as long as a variable.
bool bindsDefaultTemporary(const clang::Stmt *Part, bool InArgumentsToo);

/// The braces that back an `initializer_list`, if the expression is one or is built from one.
const clang::CXXStdInitializerListExpr *initializerList(const clang::Expr &Core);

using Operands = llvm::SmallVector<const clang::Expr *, 4>;

/// The written operands that an expression evaluates, in the order that they are written.
Operands operandsOf(const clang::Expr &Core);

/// Whether the operand of an await is a call of `movenext::emit`, which may end the function.
bool isEmit(const clang::Expr &Operand);

} // namespace movenext
