// A header is lowered once, without knowing what its templates will be instantiated with. Its
// machines keep every operand that is written, but cannot keep a temporary that only some
// instantiation makes, by a conversion or a default argument. So unless a template provably makes
// none, it may be instantiated only in a file that the tool sees, and there a check looks for
// them.
#pragma once

#include "Parse/Clang.h"

namespace movenext {

/// Whether some instantiation of this one node could make a temporary that is not written.
bool mayHideTemporary(const clang::Expr &Core);

} // namespace movenext
