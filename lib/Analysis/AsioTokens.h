// Finds the operations of Asio's that nothing can cancel, which then start more cheaply.
#pragma once

#include "Definition.h"

namespace movenext {

/// Each `use_task` that goes to one of Asio's own functions, in a call that is awaited at once.
/// Only the await ever sees that task, so no `with_timeout` can reach it.
std::vector<ir::TokenRange> findUncancellableTokens(const Definition &Function);

} // namespace movenext
