// Where an unfinished task meets its producer. One atomic word says how things stand; whichever
// side lets go last frees the block.
#pragma once

#include <movenext/detail/call_virtual.hpp>
#include <movenext/detail/outcome.hpp>
#include <movenext/detail/owned.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/port/atomic.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/port/fault_list.hpp>
#include <movenext/port/frames.hpp>
#include <movenext/port/waking.hpp>

#include <cstddef>
#include <cstdint>
#include <utility>

namespace movenext::detail {

// What becomes of the exception of a task that nobody holds.
enum class on_fault : std::uintptr_t { unobserved = 1, unhandled = 2 };

// Reports the faults of a task that is going away, if nobody saw them, and frees the list.
template <class = void>
MOVENEXT_COLD void report_dropped(const error_ptr& error, holds kind, fault_list* all,
                                  on_fault policy) noexcept {
  const owned<fault_list> list(all);
  if (kind == holds::observed_error) return;
  if (policy == on_fault::unhandled) return report_unhandled(error);
  if (!has_heap<> || !all) return report_unobserved(error);
  for (const error_ptr& fault : *all) report_unobserved(fault);
}

enum class withdrawal : unsigned char {
  dropped, // Nobody wants the result.
  late,    // Its effect is not wanted either.
};

// See operation.hpp.
class MOVENEXT_SHARED operation_base : public pooled {
public:
  operation_base() = default;
  operation_base(const operation_base&) = delete;
  operation_base& operator=(const operation_base&) = delete;
  virtual ~operation_base() = default;

  // Asks it to stop waiting. Returns whether its task is then sure to finish without delay: as
  // canceled, or with the result that it had by then.
  virtual bool withdraw(withdrawal why) noexcept = 0;

  // Called if its value is dropped unread. Returns true to stay alive, with the value.
  virtual bool take_back() noexcept { return false; }

  virtual void destroy() noexcept { delete this; }

  unsigned char rank = 1; // How many operations deep a withdrawal goes. With 0 there are none.
  // It may wait for ever for something to read, which is of use only to whoever awaits it.
  bool awaits_input = false;
  bool is_unread = false; // The task has been dropped, and nobody had looked at the value.
};

struct shared_state_base {
  MOVENEXT_INLINE shared_state_base() noexcept {} // NOLINT(modernize-use-equals-default)

  // The low three bits of the word tell its forms apart:
  //   0                          running, and nobody waits
  //   an on_fault                running, and the task was dropped
  //   finished + block layout    the outcome is stored
  //   a waiter's address         running; plus `withdrawable` if the waiter may leave again, or
  //                              `owning` if the task lies just before it and nobody else sees that
  //   the task's end + starting  in its first call, before any other thread can know of it
  static constexpr std::uintptr_t tag_mask = 7, finished = 3, withdrawable = 4, owning = 5,
                                  starting = 7;
  // The rest of a finished word: the logarithm of the alignment, 0 for a pooled block, or all ones
  // for a part of an operation; a flag; and the size.
  static constexpr unsigned alignment_shift = 3, size_shift = 9;
  static constexpr std::uintptr_t alignment_mask = 31, has_fault_list = has_heap<> ? 256 : 0;
  static constexpr std::uintptr_t finished_in_operation = finished | alignment_mask
                                                                         << alignment_shift;

  static constexpr std::uintptr_t finished_word(std::size_t size, std::size_t alignment) noexcept {
    const auto log2_alignment =
        frame_pool::is_pooled(size, alignment) ? 0 : std::uintptr_t{lowest_bit(alignment)};
    return finished | log2_alignment << alignment_shift | size << size_shift;
  }

  MOVENEXT_INLINE static bool is_pooled(std::uintptr_t done) noexcept {
    return (done & alignment_mask << alignment_shift) == 0;
  }

  MOVENEXT_INLINE static bool is_in_operation(std::uintptr_t done) noexcept {
    return (done & finished_in_operation) == finished_in_operation;
  }

  // An operation keeps its own address just before its shared state.
  operation_base& operation() noexcept { return **(reinterpret_cast<operation_base**>(this) - 1); }

  // Acquire, here and below: a finished word publishes the outcome.
  MOVENEXT_INLINE bool is_finished() const noexcept {
    return (word.load(std::memory_order_acquire) & tag_mask) == finished;
  }

  MOVENEXT_INLINE bool is_starting() const noexcept {
    return (word.load(std::memory_order_relaxed) & tag_mask) == starting;
  }
  // Before each pause.
  MOVENEXT_INLINE void leave_start() noexcept {
    if (MOVENEXT_UNLIKELY(is_starting())) word.store(0, std::memory_order_relaxed);
  }

  bool has_waiter() const noexcept {
    const std::uintptr_t seen = word.load(std::memory_order_relaxed);
    return seen > tag_mask && (seen & tag_mask) != finished;
  }

  // The waiter, if it is one that cannot leave.
  const waiter* fixed_waiter() const noexcept {
    const std::uintptr_t seen = word.load(std::memory_order_acquire);
    if ((seen & tag_mask) == finished || (seen & tag_mask) == withdrawable) return nullptr;
    return reinterpret_cast<const waiter*>(seen & ~tag_mask); // NOLINT(*-no-int-to-ptr)
  }

  // Fails if the task has finished or has a waiter. With `IsHasty`, also if `try_wait` has more to
  // do.
  template <bool IsHasty = true>
  MOVENEXT_INLINE bool try_claim(waiter& node, std::uintptr_t flags = 0) noexcept {
    const std::uintptr_t claimed = reinterpret_cast<std::uintptr_t>(&node) | flags;
    if (MOVENEXT_LIKELY(is_only_thread()) &&
        MOVENEXT_LIKELY(word.load(std::memory_order_relaxed) == 0)) {
      word.store(claimed, std::memory_order_relaxed);
      return true;
    }
    if (timers_lack_thread()) {
      if constexpr (IsHasty) return false;
      rescue_timers(never);
    }
    std::uintptr_t seen = 0;
    // Release: the producer reads the node.
    return word.compare_exchange_strong(seen, claimed, std::memory_order_acq_rel,
                                        std::memory_order_acquire);
  }

  // Returns false if the task has finished, in which case `node` is not woken.
  MOVENEXT_INLINE bool try_wait(waiter& node, std::uintptr_t flags = 0) {
    if (try_claim<false>(node, flags)) return true;
    if (!is_finished()) fail<std::logic_error>("the task already has an awaiter");
    return false;
  }

  // Takes back a `withdrawable` waiter. Returns false if it is too late, and it will be woken.
  bool try_withdraw(waiter& node) noexcept {
    std::uintptr_t seen = reinterpret_cast<std::uintptr_t>(&node) | withdrawable;
    return word.compare_exchange_strong(seen, 0, std::memory_order_acq_rel);
  }

  // For a task that is being dropped. A `when_any` that has borrowed it must stop looking at it.
  void dismiss_borrower() noexcept {
    const std::uintptr_t seen = word.load(std::memory_order_acquire);
    if ((seen & tag_mask) != withdrawable) return;
    auto& node = *reinterpret_cast<waiter*>(seen & ~tag_mask); // NOLINT(*-no-int-to-ptr)
    if (try_withdraw(node)) wake_now(node);
  }

  // Lets go of a task that was running. Returns the word if it has finished since, or else zero.
  MOVENEXT_NOINLINE std::uintptr_t leave_running(on_fault policy) noexcept {
    dismiss_borrower();
    const std::uintptr_t seen =
        word.exchange(static_cast<std::uintptr_t>(policy), std::memory_order_acq_rel);
    return (seen & tag_mask) == finished ? seen : 0;
  }

  // Needs a finished task whose outcome is gone.
  MOVENEXT_INLINE void free_block() noexcept { free_block(word.load(std::memory_order_relaxed)); }
  MOVENEXT_INLINE void free_block(std::uintptr_t done) noexcept {
    if (MOVENEXT_UNLIKELY(!is_pooled(done))) return free_unpooled(done);
    frame_pool::recycle(this, done >> size_shift);
  }
  MOVENEXT_NOINLINE void free_unpooled(std::uintptr_t done) noexcept {
    if (is_in_operation(done)) return call_virtual(operation(), &operation_base::destroy);
    frame_pool::deallocate(this, done >> size_shift,
                           std::size_t{1} << (done >> alignment_shift & alignment_mask));
  }

  atomic<std::uintptr_t> word{0};
};

// The start of a block from the frame pool. Until the outcome is stored, its bytes and those after
// it belong to the producer: a machine lives there.
template <class T> struct shared_state : shared_state_base {
  MOVENEXT_INLINE shared_state() noexcept {
  } // NOLINT(modernize-use-equals-default): the union would delete it.
  shared_state(const shared_state&) = delete;
  shared_state& operator=(const shared_state&) = delete;
  ~shared_state() = delete;

  // Makes `task`, which must be empty, this one's. Until `leave_start` it must stay where it is.
  MOVENEXT_INLINE void start_for(outcome<T>& task) noexcept {
    task.set_elsewhere(this);
    word.store(reinterpret_cast<std::uintptr_t>(&task + 1) | starting, std::memory_order_relaxed);
  }

  // The usual end of a function that has not paused. The caller then frees the block.
  MOVENEXT_INLINE bool try_end_start(outcome<T>& from) noexcept {
    const std::uintptr_t seen = word.load(std::memory_order_relaxed);
    if ((seen & tag_mask) != starting || MOVENEXT_UNLIKELY(this_thread.locals)) return false;
    ::new (owner_of(seen)) outcome<T>(std::move(from));
    return true;
  }

  // The producer's last act, once it has stored the outcome.
  void finish(std::uintptr_t done, owned<fault_list> faults) noexcept {
    if (MOVENEXT_UNLIKELY(faults)) {
      done |= has_fault_list;
      ::new (fault_list_address()) fault_list*(faults.release());
    }
    if (const waiter* woken = announce(done)) wake(*woken);
  }

  // As `publish`, but gives the outcome straight to a task that stays in place, and frees the
  // block.
  MOVENEXT_INLINE waiter* deliver(outcome<T>& from, std::uintptr_t done) noexcept {
    const std::uintptr_t seen = word.load(std::memory_order_acquire);
    if ((seen & owning) != owning) return publish(from, done);
    ::new (owner_of(seen)) outcome<T>(std::move(from));
    free_block(done);
    return waiter_of(seen);
  }

  // The two common cases of `deliver`, which need no call. Has no effect if it returns false.
  MOVENEXT_INLINE bool try_finish(bare_outcome from, std::uintptr_t done, waiter*& woken) noexcept {
    std::uintptr_t seen = word.load(std::memory_order_acquire);
    if ((seen & owning) == owning) {
      if (!is_pooled(done) || !frame_pool::try_recycle(this, done >> size_shift)) return false;
      (::new (owner_of(seen)) outcome<T>)->adopt(from);
      woken = waiter_of(seen);
      return true;
    }
    if (MOVENEXT_UNLIKELY(seen != 0)) return false;
    (::new (place{&result}) outcome<T>)->adopt(from);
    if (MOVENEXT_UNLIKELY(!is_only_thread()))
      return word.compare_exchange_strong(seen, done, std::memory_order_acq_rel);
    word.store(done, std::memory_order_relaxed);
    return true;
  }

  // Stores the outcome, and returns who has to be woken.
  MOVENEXT_INLINE waiter* publish(outcome<T>& from, std::uintptr_t done) noexcept {
    ::new (place{&result}) outcome<T>(std::move(from));
    return announce(done);
  }

  MOVENEXT_INLINE waiter* announce(std::uintptr_t done) noexcept {
    std::uintptr_t seen = word.load(std::memory_order_acquire);
    // Nobody else writes the word while a waiter that cannot leave is in it, which saves the
    // exchange.
    if (is_only_thread() || (seen > tag_mask && (seen & tag_mask) != withdrawable))
      word.store(done, std::memory_order_release);
    else
      seen = word.exchange(done, std::memory_order_acq_rel);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    if (seen > tag_mask) return reinterpret_cast<waiter*>(seen & ~tag_mask);
    if (MOVENEXT_UNLIKELY(seen != 0)) release(static_cast<on_fault>(seen));
    return nullptr;
  }

  // The task's last act.
  MOVENEXT_NOINLINE void release(on_fault policy) noexcept {
    const std::uintptr_t seen = word.load(std::memory_order_acquire);
    if (MOVENEXT_LIKELY((seen & tag_mask) == finished)) return discard(seen, policy);
    release_running(policy);
  }

  // The usual case of that, in a block of the pool. Has no effect if it returns false.
  MOVENEXT_INLINE bool try_drop_value() noexcept {
    const std::uintptr_t seen = word.load(std::memory_order_acquire);
    if ((seen & tag_mask) != finished || !is_pooled(seen) || result.kind() != holds::value)
      return false;
    result.end_value();
    frame_pool::recycle(this, seen >> size_shift);
    return true;
  }

  // As `release`, for the unread task of an operation, which may hold such tasks itself.
  static void drop_unread(void* address) noexcept {
    auto& self = *static_cast<shared_state*>(address);
    self.operation().is_unread = true; // The word publishes this, if the producer is to see it.
    if (!self.is_finished()) {
      self.dismiss_borrower();
      call_virtual(self.operation(), &operation_base::withdraw, withdrawal::dropped);
    }
    self.release(on_fault::unobserved);
  }

  // A block with `has_fault_list` holds an owning pointer here.
  void* fault_list_address() noexcept { return this + 1; }
  // For a finished task. Null unless it has several faults.
  fault_list** faults() noexcept {
    if (!(word.load(std::memory_order_relaxed) & has_fault_list)) return nullptr;
    return static_cast<fault_list**>(fault_list_address());
  }

  union {
    outcome<T> result;
  };

private:
  MOVENEXT_INLINE static place owner_of(std::uintptr_t waiting) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return {reinterpret_cast<void*>((waiting & ~tag_mask) - sizeof(outcome<T>))};
  }
  MOVENEXT_INLINE static waiter* waiter_of(std::uintptr_t waiting) noexcept {
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (waiting & tag_mask) == starting ? nullptr : reinterpret_cast<waiter*>(waiting - owning);
  }

  MOVENEXT_NOINLINE void release_running(on_fault policy) noexcept {
    if (const std::uintptr_t done = leave_running(policy)) discard(done, policy);
  }

  MOVENEXT_COLD void discard_error(std::uintptr_t done, on_fault policy) noexcept {
    auto* const list = static_cast<fault_list**>(fault_list_address());
    report_dropped(result.peek_error(), result.kind(), done & has_fault_list ? *list : nullptr,
                   policy);
    result.observe_error();
    result.~outcome();
  }

  MOVENEXT_INLINE void discard(std::uintptr_t done, on_fault policy) noexcept {
    if (MOVENEXT_UNLIKELY(is_in_operation(done)) && result.kind() == holds::value &&
        operation().is_unread && call_virtual(operation(), &operation_base::take_back))
      return;
    if (MOVENEXT_UNLIKELY(result.has_error()))
      discard_error(done, policy);
    else
      result.~outcome();
    free_block(done);
  }
};

} // namespace movenext::detail
