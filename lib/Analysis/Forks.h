// Finds the parts of a function that forks: one that gives calls of async functions to `run`.
//
// The runtime runs a job in place only for a *last call*, whose caller does nothing but await or
// return its task; see detail/joining.hpp. A plain function may do more between making a task and
// returning it, so only a direct call of an async function, or of `when_all`, can be one.
#pragma once

#include "Definition.h"

namespace movenext {

/// Each holds in every instantiation. All are empty unless there is a job.
struct Forks {
  /// The lambdas that are given to `run`, and whose one act is a last call.
  std::vector<ir::TokenRange> Jobs;
  /// By their first token: the awaits of a last call, and those of any other task.
  llvm::DenseSet<ir::TokenIndex> LastCalls, Joins;
};

Forks findForks(const Definition &Function);

} // namespace movenext
