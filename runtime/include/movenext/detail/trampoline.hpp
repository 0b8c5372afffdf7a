// Calls that lead to more of their kind, as along a chain of tasks. They nest while the stack has
// room. The rest are postponed, and the outermost makes them before it returns.
#pragma once

#include <movenext/detail/pooled.hpp>
#include <movenext/detail/thread_state.hpp>
#include <movenext/port/system.hpp>

#include <cstdint>

namespace movenext::detail {

// A call, and the context that it is meant for.
struct waiter {
  continuation resume;
  context_id context;
};

struct postponed : pooled {
  waiter call;
  postponed* next;
};

// Returns false if there is no memory for it. The caller then makes the call after all.
MOVENEXT_COLD inline bool try_postpone(postponed_list& list, waiter call) noexcept {
  MOVENEXT_TRY {
    auto* const added = new postponed{{}, call, nullptr};
    (list.first ? list.last->next : list.first) = added;
    list.last = added;
    return true;
  }
  MOVENEXT_CATCH_ALL { return false; }
}

inline waiter take_first(postponed_list& list) noexcept {
  postponed* const first = swap_in(list.first, list.first->next);
  const waiter call = first->call;
  delete first;
  return call;
}

// A quarter of the stack that is left at `origin`, so that the innermost call has the rest.
MOVENEXT_COLD inline std::uintptr_t stack_allowance(std::uintptr_t origin) noexcept {
  constexpr std::uintptr_t kibibyte = 1024, if_unknown = 16 * kibibyte, most = 2048 * kibibyte;
  thread_state& thread = this_thread;
  if (!thread.stack_top) {
    thread.stack_top = 1; // Ask only once.
    find_stack(thread.stack_bottom, thread.stack_top);
  }
  if (origin <= thread.stack_bottom || origin > thread.stack_top) return if_unknown; // A fiber's.
  const std::uintptr_t quarter = (origin - thread.stack_bottom) / 4;
  return quarter < most ? quarter : most;
}

MOVENEXT_INLINE bool is_too_deep(const trampoline& calls) noexcept {
  constexpr std::uintptr_t always_allowed = 4096;
  if (!calls.origin) return false;
  const std::uintptr_t used = calls.origin - stack_position();
  // The outermost call itself may seem to be above its origin.
  return MOVENEXT_UNLIKELY(static_cast<std::intptr_t>(used) > std::intptr_t{always_allowed}) &&
         used > stack_allowance(calls.origin);
}

// Destroys something whose destructor may dispose of more.
MOVENEXT_NOINLINE inline void dispose(continuation destroy) noexcept {
  trampoline& calls = this_thread.disposals;
  if (calls.origin) {
    if (!is_too_deep(calls) || !try_postpone(calls.waiting, {destroy, context_id::any})) destroy();
    return;
  }
  const scoped_value outermost(calls.origin, stack_position());
  destroy();
  while (calls.waiting.first) take_first(calls.waiting).resume();
}

} // namespace movenext::detail
