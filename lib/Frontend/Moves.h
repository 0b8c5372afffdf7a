// Whether a program could tell that an object was built in one place and moved to another.
#pragma once

#include "Clang.h"

namespace movenext {

enum class MoveEffect : unsigned char {
  None,
  Visible, ///< The user's code runs, or the object's address may be known somewhere.
  Stale,   ///< Its constructor may have stored its address, and the move does not mend that.
};

/// What it does to move a new object of the type, and to destroy what is left behind.
MoveEffect effectOfMove(clang::Sema &S, clang::QualType Type);

/// Whether a new object would be left with a stale address if it were kept, and then moved to the
/// member or parameter that `Consumer` has for it.
bool goesStale(clang::Sema &S, clang::QualType Type, const clang::Stmt *Consumer);

/// Whether the object depends on nothing but the values of its written operands, and nobody
/// can tell when it is built or destroyed.
bool isBuiltUnseen(const clang::Expr &Value);

} // namespace movenext
