#pragma once

#include "NameScan.h"

namespace movenext {

/// Has the built body assert what the lowering took from Clang's view of the user's types.
void assertAssumptions(FunctionContext &Context, const Control &Flow, const NameTable &Names);

} // namespace movenext
