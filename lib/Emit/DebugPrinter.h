// The parts of a machine that are there only for debugging.
#pragma once

#include "Writer.h"

#include "movenext/IR/Function.h"

namespace movenext {

/// Prints the class from which the machine must derive for gdb to know its variables and awaits,
/// and returns the base clause. Both are empty without line directives.
std::string printDebuggerBase(Writer &Out, const ir::Function &Fn, ir::Names &Namer);

/// Prints the member function that `movenext::async_backtrace` calls.
void printPlaceFunction(Writer &Out, const ir::Function &Fn, ir::Names &Namer);

} // namespace movenext
