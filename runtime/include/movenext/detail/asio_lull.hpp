// A moment in which the functions of one asio_scheduler wait, in order; see asio_signal.hpp.
#pragma once

#include <movenext/detail/intrusive_list.hpp>
#include <movenext/detail/waiter.hpp>

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

namespace movenext::detail {

class asio_lull;

inline namespace process_wide {
MOVENEXT_SHARED inline intrusive_list<asio_lull> asio_lulls; // Guarded by the lock of the notes.
MOVENEXT_SHARED inline std::atomic<std::size_t> asio_lull_count{0};
} // namespace process_wide

class asio_lull : public list_node {
public:
  // It lasts until all that this has returned for the context are gone.
  static std::shared_ptr<asio_lull> begin(context_id context) {
    std::unique_ptr<asio_lull> spare(new asio_lull(context));
    std::unique_lock<std::mutex> hold(process.locks.notes);
    asio_lull* lull = find(context);
    if (!lull) {
      lull = spare.release();
      asio_lulls.push_back(*lull);
      asio_lull_count.fetch_add(1, std::memory_order_relaxed);
    }
    ++lull->holders_;
    hold.unlock();
    return {lull, &let_go};
  }

  static bool is_on(context_id context) noexcept {
    if (MOVENEXT_LIKELY(!any())) return false;
    const std::lock_guard<std::mutex> hold(process.locks.notes);
    return find(context) != nullptr;
  }

  // Returns false if the work is to run now.
  static bool try_keep(context_id context, continuation work) noexcept {
    if (MOVENEXT_LIKELY(!any()) || work.function() == &end) return false;
    const std::lock_guard<std::mutex> hold(process.locks.notes);
    asio_lull* const lull = find(context);
    return lull && try_postpone(lull->kept_, {work, context});
  }

private:
  explicit asio_lull(context_id context) noexcept : context_(context) {}

  // Relaxed: a lull begins on the executor that it concerns.
  static bool any() noexcept { return asio_lull_count.load(std::memory_order_relaxed) != 0; }

  // Needs the lock.
  static asio_lull* find(context_id context) noexcept {
    asio_lull* next = asio_lulls.front();
    while (next && next->context_ != context) next = asio_lulls.after(*next);
    return next;
  }

  static void let_go(asio_lull* lull) noexcept {
    {
      const std::lock_guard<std::mutex> hold(process.locks.notes);
      if (--lull->holders_ > 0 || std::exchange(lull->is_ending_, true)) return;
    }
    post_or_abandon(lull->context_, {&end, lull});
  }

  static void end(void* address) noexcept {
    auto* const lull = static_cast<asio_lull*>(address);
    const bool is_abandoned = take_abandonment_reason() != nullptr;
    {
      const std::lock_guard<std::mutex> hold(process.locks.notes);
      lull->is_ending_ = false;
      if (lull->holders_ > 0) return;
      lull->unlink();
      asio_lull_count.fetch_sub(1, std::memory_order_relaxed);
    }
    const std::unique_ptr<asio_lull> owned(lull);
    while (lull->kept_.first) {
      const waiter next = take_first(lull->kept_);
      is_abandoned || !own_scheduler() ? post_or_abandon(next.context, next.resume) : next.resume();
    }
  }

  const context_id context_;
  postponed_list kept_;
  std::size_t holders_ = 0;
  bool is_ending_ = false; // `end` is in the queue.
};

} // namespace movenext::detail
