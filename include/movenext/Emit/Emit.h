// From the tree back to C++.
#pragma once

#include "movenext/IR/Function.h"

#include <string>

namespace movenext {

struct EmitOptions {
  bool LineDirectives = true;
};

/// The whole output file, for a unit that has been lowered without errors.
std::string emitUnit(const ir::Unit &Input, const EmitOptions &Options);

/// A function's body as it stands between two passes. What is not C++ yet is shown as pseudo-code.
std::string printBody(const ir::Function &Fn);

} // namespace movenext
