#pragma once

#include "Control.h"

namespace movenext {

/// Finds which await can follow which.
std::vector<ir::FlowEdge> findAwaitGraph(const Definition &Function, const Control &Flow);

} // namespace movenext
