#pragma once

#include <movenext/detail/waiter.hpp>
#include <movenext/thread_pool.hpp>

namespace movenext::detail {

// Calls `complete()`, which finishes tasks, and resumes no function inside that call: each goes to
// its context, or else to the default pool. Relays still run here, so that a combinator or a
// blocked thread does not depend on the pool having a thread to spare.
template <class Complete> void hand_off_resumptions(Complete complete) noexcept {
  const scoped_value<void (*)(continuation)> hand_off(
      this_thread.hand_off, [](continuation work) { default_pool().post(work); });
  const scoped_value others(this_thread.resumptions.waiting, postponed_list{});
  complete();
  if (this_thread.resumptions.waiting.first) run_deferred();
}

} // namespace movenext::detail
