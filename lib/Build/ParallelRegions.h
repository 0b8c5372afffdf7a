#pragma once

#include "NameScan.h"

namespace movenext {

/// Prepares each statement that an OpenMP or OpenACC pragma governs. Call before building the body.
void markParallelRegions(FunctionContext &Context, const Control &Flow, const NameTable &Names);

} // namespace movenext
