// Most calls of a function that divides its work end at once, in an `if (n < 2) return n;`. Its
// stub can tell those without a machine, if nobody could notice: the statement only reads, and so
// may be evaluated twice, and the parameters are plain bytes, which need not be moved and
// destroyed.
#pragma once

#include "Definition.h"

namespace movenext {

struct WrittenBaseCase {
  ir::TokenRange Condition;
  std::optional<ir::TokenRange> Value;
};

/// Those that the body starts with. Each holds in every instantiation.
std::vector<WrittenBaseCase> findBaseCases(const Definition &Function);

} // namespace movenext
