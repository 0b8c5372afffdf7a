// What holds of a function's tree after each pass.
#pragma once

#include "movenext/IR/Function.h"

#include <string>

namespace movenext::ir {

/// In the order of the passes. What holds after one holds after all that follow.
enum class Stage : unsigned char {
  Tree,         ///< Each statement has the parts of its kind, and each operand a piece.
  Loops,        ///< Every loop is a Loop, whose header has no await.
  Captures,     ///< Every input has a type.
  Handlers,     ///< No Finally is left, and a `try` does not await in both its block and a handler.
  Storage,      ///< Every reference has a slot, and no Constant is left.
  Spilling,     ///< No expression pauses, and each Await follows the making of its awaiter.
  Hoisting,     ///< Every field has a place, and no other variable is used after a later await.
  Closures,     ///< Every lambda that uses a field is told how to reach it.
  Fusion,       ///< A fused callee has a companion.
  Declarations, ///< Every field has the type that the class declares it with.
  States,       ///< The awaits are numbered in order, and each Dispatch has its labels.
};

/// Returns the first rule that the function breaks, or an empty string.
std::string verify(const Function &Fn, Stage After);

} // namespace movenext::ir
