// From the tree back to C++.
#pragma once

#include "movenext/Emit/Listing.h"
#include "movenext/IR/Function.h"

#include <string>

namespace movenext {

struct EmitOptions {
  bool LineDirectives = true;
  /// Makes each machine report to <movenext/gen/trace.hpp>.
  bool Trace = false;
};

/// The whole output file, for a unit that has been lowered without errors.
std::string emitUnit(const ir::Unit &Input, const EmitOptions &Options);

/// The same, with the origin of each line.
Listing listUnit(const ir::Unit &Input, const EmitOptions &Options);

/// A function's body as it stands between two passes. What is not C++ yet is shown as pseudo-code.
Listing printBody(const ir::Function &Fn);

/// The number by which a traced program's events name the function.
unsigned traceId(const ir::Function &Fn);

} // namespace movenext
