#pragma once

#include <movenext/detail/waiter.hpp>
#include <movenext/thread_pool.hpp>

namespace movenext::detail {

inline void post_to_default_pool(continuation work) { default_pool().post(work); }
inline void post_to_own_pool(continuation work) { this_worker->post(work); }

// Calls `complete()`, which finishes tasks, and resumes no function inside that call: each goes to
// its context, or else to `post`. Relays still run here, so that a combinator or a
// blocked thread does not depend on the pool having a thread to spare.
template <class Complete>
void hand_off_resumptions(Complete complete,
                          void (*post)(continuation) = &post_to_default_pool) noexcept {
  const scoped_value hand_off(this_thread.hand_off, post);
  const scoped_value others(this_thread.resumptions.waiting, postponed_list{});
  complete();
  if (this_thread.resumptions.waiting.first) run_deferred();
}

// The same as `wake` inside that, for a pool's thread and its own queue.
MOVENEXT_INLINE void wake_in_own_pool(const waiter& woken) noexcept {
  if (MOVENEXT_LIKELY(woken.context == context_id::none)) {
    MOVENEXT_TRY { return post_to_own_pool(woken.resume); }
    MOVENEXT_CATCH_ALL {}
  }
  hand_off_resumptions([&] { wake(woken); }, &post_to_own_pool);
}

} // namespace movenext::detail
