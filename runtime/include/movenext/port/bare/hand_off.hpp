// Sharing a queue with interrupts, and leaving those that it has served to the loop.
#pragma once

#include <movenext/detail/intrusive_list.hpp>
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

// Part of a wait, which an interrupt may serve but must not complete. The loop does that, unless
// the wait is withdrawn first: its item then has to go back before anyone can take a later one.
template <class Wait> class left_for_loop {
public:
  // Returns false outside an interrupt.
  bool try_leave(Wait& served) noexcept {
    if (!is_interrupting()) return false;
    {
      const interrupt_lock masked;
      is_left_ = true;
      waits.push_back(served);
      if (swap_in(is_posted, true)) return true;
    }
    continuation(&complete_all, nullptr)();
    return true;
  }

  // Does nothing unless the wait has been left.
  void complete_now(Wait& withdrawn) noexcept {
    {
      const interrupt_lock masked;
      if (!is_left_ || !withdrawn.is_linked()) return;
      withdrawn.unlink();
    }
    withdrawn.complete();
  }

private:
  static Wait* take_first() noexcept {
    const interrupt_lock masked;
    is_posted = !waits.empty();
    return waits.pop_front();
  }
  static void complete_all(void*) noexcept {
    while (Wait* const next = take_first()) next->complete();
  }

  static inline intrusive_list<Wait> waits;
  static inline bool is_posted = false;
  bool is_left_ = false;
};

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
