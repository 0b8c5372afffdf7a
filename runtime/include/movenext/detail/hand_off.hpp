#pragma once

#include <movenext/detail/waiter.hpp>
#include <movenext/thread_pool.hpp>

#include <utility>

namespace movenext::detail {

// Calls `complete()`, which finishes tasks, and resumes no function on this thread: each goes to
// its context, or else to the default pool. Relays still run here, so that a combinator or a
// blocked thread does not depend on the pool having a thread to spare.
template <class Complete> void hand_off_resumptions(Complete complete) noexcept {
  thread_state& thread = this_thread;
  scheduler* const context = std::exchange(thread.context, nullptr);
  const unsigned depth = std::exchange(thread.depth, max_resumption_depth); // Defers every wake.
  waiter* const first = std::exchange(thread.first_deferred, nullptr);
  waiter* const last = thread.last_deferred;

  complete();
  while (waiter* woken = thread.first_deferred) {
    thread.first_deferred = woken->next;
    if (woken->is_relay())
      woken->resume();
    else
      default_pool().post(woken->resume);
  }

  thread.context = context;
  thread.depth = depth;
  thread.first_deferred = first;
  thread.last_deferred = last;
}

} // namespace movenext::detail
