// Awaitables that always pause, and requeue the function.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/scheduler.hpp>
#else
#include <movenext/scheduler.hpp>
#include <movenext/thread_pool.hpp>

namespace movenext {

class [[nodiscard]] schedule_awaiter {
public:
  explicit schedule_awaiter(scheduler* target) noexcept : target_(target) {}

  bool is_completed() const noexcept { return false; }
  void on_completed(continuation next) const {
    const detail::context_id context = detail::this_thread.context;
    if (target_ || context == detail::context_id::none)
      return (target_ ? *target_ : default_pool()).post(next);
    if (!detail::try_post(context, next)) detail::abandon_in(context, next);
  }
  void get_result() const noexcept {}

private:
  scheduler* target_; // Null for the context at the time of the await.
};

// Lets other work run: requeues on the context, or else on the default pool.
inline schedule_awaiter yield() noexcept { return schedule_awaiter(nullptr); }

// Continues on `target`.
inline schedule_awaiter switch_to(scheduler& target) noexcept { return schedule_awaiter(&target); }

} // namespace movenext
#endif
