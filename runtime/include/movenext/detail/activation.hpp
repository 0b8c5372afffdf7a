// The part of a backtrace that is on the thread's own stack.
#pragma once

#include <movenext/detail/link.hpp>

#include <new>

namespace movenext {
struct machine_place;
}

namespace movenext::detail {

struct activation;

inline namespace process_wide {
MOVENEXT_PER_THREAD(const activation*, innermost_activation, nullptr);
}

// A call of `move_next`, or of a function that was given to a combinator.
struct MOVENEXT_SHARED activation {
  activation() noexcept : outer(swap_in(innermost_activation, this)) {}
  activation(const activation&) = delete;
  activation& operator=(const activation&) = delete;
  ~activation() {
    innermost_activation = outer;
    this_thread.counted_at = counted_at;
  }

  const activation* outer;
  // If this differs further in, a task has resumed something in between.
  unsigned depth = this_thread.depth;
  // So that no resumption further in goes uncounted.
  std::uintptr_t counted_at = swap_in(this_thread.counted_at, 0U);
  // Otherwise it was resumed, and what lies further out on the stack has nothing to do with it.
  bool was_called = false;
  const waiter_word* awaiters = nullptr; // Null if it is unknown.

  void* frame = nullptr;
  void* machine = nullptr;
  machine_place (*place_of)(void* machine) = nullptr;
};

// Calls a function on behalf of whoever waits for a task, or with null as an ordinary call.
template <class Call> void call_for(const waiter_word* awaiters, Call call) noexcept {
  union unset {
    unset() noexcept {} // NOLINT(modernize-use-equals-default): the union would delete it.
    ~unset() {}         // NOLINT(modernize-use-equals-default)
    activation record;
  } place;
  const bool is_recorded =
      MOVENEXT_UNLIKELY(chain_walk_is_possible.load(std::memory_order_relaxed)) && awaiters;
  if (is_recorded) (::new (&place.record) activation)->awaiters = awaiters;
  call();
  if (is_recorded) place.record.~activation();
}

} // namespace movenext::detail
