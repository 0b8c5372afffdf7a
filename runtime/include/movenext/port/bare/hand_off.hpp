// Sharing a queue with interrupts, and leaving those that it has served to the loop.
#pragma once

#include <movenext/port/bare/waking.hpp>
#include <movenext/ready.hpp>

namespace movenext::detail {

// Masks interrupts. All such locks are one, which may be taken again by its holder.
class brief_lock {
public:
  static void lock() noexcept {
    const processor::mask_state before = processor::mask_interrupts();
    if (depth++ == 0) outermost = before;
  }
  static void unlock() noexcept {
    if (--depth == 0) processor::restore_interrupts(outermost);
  }

private:
  static inline unsigned depth = 0;
  static inline processor::mask_state outermost{};
};

// Calls `complete()`, which finishes tasks. The functions that wait for those go to the loop.
template <class Complete> void hand_off_resumptions(Complete complete) noexcept {
  if (is_interrupting()) return complete();
  const scoped_value<void (*)(continuation)> hand_off(this_thread.hand_off, post_to_loop);
  complete();
}

// There is no pool.
struct piece_of_work {
  static piece_of_work current() noexcept { return {}; }
  static constexpr bool is_beside_current() noexcept { return false; }
};
struct giving_way {
  static task<> start() noexcept { return completed_task(); }
};
inline void wake_in_own_pool(const waiter&) noexcept {}

} // namespace movenext::detail
