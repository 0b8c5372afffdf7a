// The `throw` statements that can end an async function without unwinding the stack.
#pragma once

#include "Control.h"

namespace movenext {

struct DirectThrow {
  ir::TokenRange Statement, Operand;
};

/// Those whose exception nothing in the function could see go by, in any instantiation: there is no
/// handler, `[[finally]]` or disposal around them, and no destructor of the user's would run.
std::vector<DirectThrow> findDirectThrows(const Definition &Function, const Control &Flow);

} // namespace movenext
