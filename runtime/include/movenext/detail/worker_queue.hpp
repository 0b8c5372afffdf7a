// What one worker has posted to its own pool, oldest first. test/models/worker_queue.pml is a
// model.
//
// It is the run queue of Go's scheduler: a small ring to which only the owner adds, with plain
// stores, and from which any thread takes by advancing `head_`. What does not fit waits under a
// lock.
#pragma once

#include <movenext/detail/work_queue.hpp>
#include <movenext/port/system.hpp>

#include <atomic>
#include <cstddef>
#include <mutex>

namespace movenext::detail {

// The owner releases `tail_`, which publishes a slot. A taker releases `head_`, which lets the
// owner write that slot again. The slots are relaxed, since a taker that reads one too late fails
// to advance `head_`.
class worker_queue {
public:
  explicit worker_queue(bool has_barrier) : has_barrier_(has_barrier) {}

  // For the owner, who looks for sleepers next. Without a barrier, the two must not be reordered.
  void push(continuation work) {
    const std::size_t tail = tail_.load(std::memory_order_relaxed);
    if (MOVENEXT_UNLIKELY(tail - head_.load(std::memory_order_acquire) == capacity) ||
        MOVENEXT_UNLIKELY(overflow.occupied.load())) {
      const std::lock_guard<std::mutex> hold(overflow.lock);
      return overflow.push(work);
    }
    slot& next = slots_[tail % capacity];
    next.function.store(work.function(), std::memory_order_relaxed);
    next.argument.store(work.argument(), std::memory_order_relaxed);
    if (MOVENEXT_UNLIKELY(!has_barrier_)) return tail_.store(tail + 1);
    tail_.store(tail + 1, std::memory_order_release);
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }

  // Needs the lock of `overflow`, and that the owner is at rest or gone.
  void clear() noexcept {
    head_.store(tail_.load());
    overflow.clear();
  }

  // For any thread.

  bool is_empty() const noexcept {
    return head_.load() == tail_.load() && !overflow.occupied.load();
  }

  continuation try_pop() noexcept {
    for (std::size_t head; head = head_.load(), head != tail_.load();)
      if (const continuation work = take(head)) return work;
    return overflow.try_pop();
  }

  // Leaves the owner a moment to take a lone item. It often posts one just before its own function
  // pauses, and then a theft would only move their data to another core, for each item. If the item
  // stays, the thief takes the next few at once, and counts those in `prompt_thefts`.
  continuation steal(unsigned& prompt_thefts) noexcept {
    const std::size_t head = head_.load();
    if (tail_.load() - head != 1) return try_pop();
    if (prompt_thefts > 0) return --prompt_thefts, take(head);
    for (unsigned count = 0; count < owner_first_pauses; ++count) relax_processor();
    if (head_.load() != head) return {};
    prompt_thefts = 16;
    return take(head);
  }

  work_queue overflow; // Its items are newer than those in the ring.

private:
  static constexpr std::size_t capacity = 64;
  static constexpr unsigned owner_first_pauses = 32;

  struct slot {
    std::atomic<continuation::function_type> function;
    std::atomic<void*> argument;
  };

  // Gives nothing if another thread has been quicker.
  continuation take(std::size_t head) noexcept {
    const slot& first = slots_[head % capacity];
    const continuation work(first.function.load(std::memory_order_relaxed),
                            first.argument.load(std::memory_order_relaxed));
    return head_.compare_exchange_strong(head, head + 1) ? work : continuation();
  }

  std::atomic<std::size_t> head_{0}, tail_{0};
  const bool has_barrier_;
  alignas(64) slot slots_[capacity]{};
};

} // namespace movenext::detail
