// When an `await` may run a job in place.
//
// A function that pauses returns to its caller, which may have more to do: start other jobs, or
// what this one is waiting for. Running the job first would hold that up, perhaps for ever. So only
// a *last call* may: one whose caller does nothing but await or return its task, and was a last
// call itself, all the way out to the worker's loop. The tool finds those; see gen/forking.hpp.
//
// A last call is known by the address at which its task is being built, which no other call shares.
#pragma once

#include <movenext/port/blocking.hpp>
#include <movenext/task.hpp>

#include <cstdint>

namespace movenext::detail {

inline namespace process_wide {
// The mark of the innermost last call on this stack. No shared state's word is ever equal to the
// first value.
MOVENEXT_PER_THREAD(std::uintptr_t, last_call, shared_state_base::starting);
} // namespace process_wide

// It is what the word of the function's shared state holds until it first pauses.
template <class T> MOVENEXT_INLINE std::uintptr_t call_mark(const task<T>* result) noexcept {
  return reinterpret_cast<std::uintptr_t>(result + 1) + shared_state_base::starting;
}

MOVENEXT_INLINE void join_job(shared_state_base& state, void* task) noexcept {
  if (worker* const own = this_worker) own->join(state, task);
}

// Needs a last call. Returns whether the task has finished.
template <class T> MOVENEXT_INLINE bool join(task<T>& awaited) noexcept {
  const outcome<T>& local = task_access::local(awaited);
  if (local.kind() >= holds::elsewhere) join_job(*local.state(), &awaited);
  return MOVENEXT_LIKELY(local.kind() < holds::elsewhere) || local.state()->is_finished();
}

// A function whose only act is to return the task of a call that can be a last one.
template <class Function> struct last_caller {
  MOVENEXT_INLINE decltype(auto) operator()() { return function(); }

  Function function;
};
template <class Function> inline constexpr bool is_last_caller = false;
template <class Function> inline constexpr bool is_last_caller<last_caller<Function>> = true;

} // namespace movenext::detail
