#pragma once

#include <movenext/continuation.hpp>
#include <movenext/detail/ring.hpp>

#include <atomic>
#include <mutex>

namespace movenext::detail {

// Work that has been posted to a pool, oldest first. Finding it empty takes no lock.
struct alignas(64) work_queue {
  work_queue() { items.grow(); }

  // Needs the lock.
  void push(continuation work) {
    items.push(work);
    if (items.size() == 1) occupied.store(true);
  }

  void clear() noexcept {
    while (!items.empty()) items.drop_front();
    occupied.store(false);
  }

  continuation try_pop() noexcept {
    if (!occupied.load()) return {};
    const std::lock_guard<std::mutex> hold(lock);
    if (items.empty()) return {};
    const continuation first = items.pop();
    if (items.empty()) {
      // Relaxed: a stale `true` costs only a look under the lock.
      occupied.store(false, std::memory_order_relaxed);
      items.shrink();
    }
    return first;
  }

  std::mutex lock;
  ring<continuation> items;
  std::atomic<bool> occupied{false};
};

} // namespace movenext::detail
