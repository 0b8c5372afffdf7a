#pragma once

#include "Writer.h"
#include "movenext/IR/Function.h"

namespace movenext {

/// Prints what replaces an async function: its stub, with the machine inside or in a companion.
void printFunction(Writer &Out, const ir::Function &Fn);

} // namespace movenext
