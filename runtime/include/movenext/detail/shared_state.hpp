// Where an unfinished task meets its producer. One atomic word says how things stand; whichever
// side lets go last frees the block.
#pragma once

#include <movenext/detail/frame_pool.hpp>
#include <movenext/detail/outcome.hpp>
#include <movenext/detail/waiter.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace movenext::detail {

// What becomes of the exception of a task that nobody holds.
enum class on_fault : std::uintptr_t { unobserved = 1, unhandled = 2 };

struct shared_state_base {
  // The low three bits of the word tell its forms apart:
  //   0                          running, and nobody waits
  //   an on_fault                running, and the task was dropped
  //   finished + block layout    the outcome is stored
  //   a waiter's address         running; plus `withdrawable` if the waiter may leave again
  static constexpr std::uintptr_t tag_mask = 7, finished = 3, withdrawable = 4;
  static constexpr unsigned alignment_shift = 3, size_shift = 8;

  static constexpr std::uintptr_t finished_word(std::size_t size, std::size_t alignment) noexcept {
    const auto log2_alignment = static_cast<std::uintptr_t>(__builtin_ctzl(alignment));
    return finished | log2_alignment << alignment_shift | size << size_shift;
  }

  // Acquire, here and below: a finished word publishes the outcome.
  bool is_finished() const noexcept {
    return (word.load(std::memory_order_acquire) & tag_mask) == finished;
  }

  // Returns false if the task has finished, in which case `node` is not woken.
  MOVENEXT_INLINE bool try_wait(waiter& node, std::uintptr_t flags = 0) {
    std::uintptr_t seen = 0;
    // Release: the producer reads the node.
    if (word.compare_exchange_strong(seen, reinterpret_cast<std::uintptr_t>(&node) | flags,
                                     std::memory_order_acq_rel, std::memory_order_acquire))
      return true;
    if ((seen & tag_mask) != finished) fail<std::logic_error>("the task already has an awaiter");
    return false;
  }

  // Takes back a `withdrawable` waiter. Returns false if it is too late, and it will be woken.
  bool try_withdraw(waiter& node) noexcept {
    std::uintptr_t seen = reinterpret_cast<std::uintptr_t>(&node) | withdrawable;
    return word.compare_exchange_strong(seen, 0, std::memory_order_acq_rel);
  }

  std::atomic<std::uintptr_t> word{0};
};

// The start of a block from the frame pool. Until the outcome is stored, its bytes and those after
// it belong to the producer: a machine lives there.
template <class T> struct shared_state : shared_state_base {
  shared_state() noexcept {} // NOLINT(modernize-use-equals-default): the union would delete it.
  shared_state(const shared_state&) = delete;
  shared_state& operator=(const shared_state&) = delete;
  ~shared_state() = delete;

  // The producer's last act. `size` and `alignment` are those the block was allocated with.
  MOVENEXT_INLINE void finish(outcome<T>& from, std::size_t size, std::size_t alignment) noexcept {
    ::new (static_cast<void*>(&result)) outcome<T>(std::move(from));
    const std::uintptr_t done = finished_word(size, alignment);
    std::uintptr_t seen = word.load(std::memory_order_acquire);
    // Nobody else writes the word while an ordinary waiter is in it, which saves the exchange.
    if (seen != 0 && (seen & tag_mask) == 0)
      word.store(done, std::memory_order_release);
    else
      seen = word.exchange(done, std::memory_order_acq_rel);

    if (seen > tag_mask)
      wake(*reinterpret_cast<waiter*>(seen & ~tag_mask)); // NOLINT(performance-no-int-to-ptr)
    else if (seen != 0)
      discard(done, static_cast<on_fault>(seen));
  }

  // The task's last act.
  MOVENEXT_INLINE void release(on_fault policy) noexcept {
    const std::uintptr_t seen = word.load(std::memory_order_acquire);
    if (MOVENEXT_LIKELY((seen & tag_mask) == finished)) return discard(seen, policy);
    abandon(policy);
  }

  union {
    outcome<T> result;
  };

private:
  __attribute__((noinline)) void abandon(on_fault policy) noexcept {
    const std::uintptr_t seen =
        word.exchange(static_cast<std::uintptr_t>(policy), std::memory_order_acq_rel);
    if ((seen & tag_mask) == finished) discard(seen, policy);
  }

  MOVENEXT_INLINE void discard(std::uintptr_t done, on_fault policy) noexcept {
    if (policy == on_fault::unhandled && result.has_error())
      report_unhandled(result.observe_error());
    result.~outcome();
    const std::size_t log2_alignment = (done & ((1U << size_shift) - 1)) >> alignment_shift;
    frame_pool::deallocate(this, done >> size_shift, std::size_t{1} << log2_alignment);
  }
};

} // namespace movenext::detail
