// What a function needs in place of a heap, under MOVENEXT_NO_HEAP.
#pragma once

#include "FunctionContext.h"

namespace movenext {

/// Fills `ir::Function::Memory`, but for the count that Passes/Frames.cpp settles.
void describeStaticMemory(FunctionContext &Context);

} // namespace movenext
