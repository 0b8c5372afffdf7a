#pragma once

#include <movenext/port/system.hpp>

#include <atomic>

namespace movenext::detail {

// A lock for a few dozen instructions that many threads may want all the time. A thread that finds
// it taken stays away for longer and longer, so that the holder does many rounds while the data is
// in its cache. Nobody has to be woken, so unlocking is a plain store. A waiter sleeps in the end,
// for a holder that has lost its core.
class brief_lock {
public:
  MOVENEXT_INLINE void lock() noexcept {
    if (is_only_thread()) return is_held_.store(true, std::memory_order_relaxed);
    // Acquire, with the release below: the lock orders what it guards.
    if (MOVENEXT_UNLIKELY(is_held_.exchange(true, std::memory_order_acquire))) wait();
  }
  MOVENEXT_INLINE void unlock() noexcept { is_held_.store(false, std::memory_order_release); }

private:
  MOVENEXT_COLD void wait() noexcept {
    constexpr unsigned first_pause = 64, last_pause = 512;
    constexpr long nap_nanoseconds = 50'000;
    // Relaxed: the load only says when to try.
    for (unsigned pause = first_pause;; pause *= pause <= last_pause ? 2 : 1) {
      if (pause > last_pause)
        sleep_nanoseconds(nap_nanoseconds);
      else
        for (unsigned count = 0; count < pause; ++count) relax_processor();
      if (!is_held_.load(std::memory_order_relaxed) &&
          !is_held_.exchange(true, std::memory_order_acquire))
        return;
    }
  }

  std::atomic<bool> is_held_{false};
};

} // namespace movenext::detail
