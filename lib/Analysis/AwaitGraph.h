#pragma once

#include "Definition.h"

namespace movenext {

/// Finds which await can follow which. `Awaits` are the function's own, in order.
std::vector<ir::FlowEdge> findAwaitGraph(const Definition &Function,
                                         llvm::ArrayRef<ir::TokenIndex> Awaits);

} // namespace movenext
