// Whether it matters when an expression is evaluated. A kind of node that is not listed as harmless
// has effects.
#pragma once

#include "Parse/Clang.h"

namespace movenext {

/// Whether the node itself, apart from its operands, may change something or throw.
bool hasOwnEffects(const clang::Expr &Core);

/// Whether the object depends on nothing but the values of its written operands, and nobody can
/// tell when it is built or destroyed.
bool isBuiltUnseen(const clang::Expr &Value);

/// Whether the initialiser of a member that braces leave out gives the same whenever it runs.
bool isTimeless(const clang::Expr &Initializer);

/// Whether designators skip a member that is not timeless, on their way to a later one.
bool skipsTimelyMember(const clang::Expr &Braces);

} // namespace movenext
