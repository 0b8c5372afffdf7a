// Where the items of a stream's producer meet the tasks of `next()`. An item stays the stream's
// until somebody has read it, so a task that is withdrawn or dropped takes nothing.
#pragma once

#include <movenext/detail/intrusive_list.hpp>
#include <movenext/detail/operation.hpp>
#include <movenext/port/atomic.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/port/mutex.hpp>
#include <movenext/stream.hpp>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <utility>

namespace movenext::detail {

// It lives until the producer has ended, the stream is closed, and every task has gone.
template <class T> class stream_outlet : public stream_source<T>, public pooled {
public:
  // For the producer, before it pauses on a task.
  template <class U> void note_awaited(task<U>& awaited) noexcept {
    operation_base* const input = task_access::operation_of(awaited);
    if (!input || !input->awaits_input) return;
    has_failed_ = [](operation_base& ended) noexcept {
      return static_cast<operation<U>&>(ended).result().has_error();
    };
    std::optional<abandonment_batch> wake_later;
    const std::lock_guard<mutex> hold(lock_);
    input_ = input;
    interrupt_if_unwanted(wake_later);
  }

protected:
  using item_outcome = outcome<std::optional<T>>;
  enum class phase : unsigned char { fresh, running, at_emit, ended };

  // The task of one `next()`.
  class taker final : public operation<std::optional<T>>, public list_node, public link {
  public:
    explicit taker(stream_outlet& of) noexcept : outlet_(of) {
      ++of.takers_;
      this->awaits_input = true;
    }
    ~taker() override { outlet_.let_go(); }

    using operation<std::optional<T>>::awaiters;
    using operation<std::optional<T>>::finish;

    std::uint64_t number = 0; // Of its item.

  private:
    bool withdraw(withdrawal) noexcept override { return outlet_.withdraw(*this); }
    bool take_back() noexcept override { return this->result().get() && outlet_.put_back(*this); }

    stream_outlet& outlet_;
  };

  stream_outlet() = default;
  virtual ~stream_outlet() = default;

  [[noreturn]] static void refuse_next() {
    fail<std::logic_error>("the stream's previous next() has not finished");
  }

  // What the consumer's thread may do without the lock, while the producer rests.

  // Gives the phase, or `running` if `take` has to decide.
  phase resting_phase() const noexcept {
    // Acquire: a resting phase publishes the frame, and what was kept before it.
    const phase seen = phase_.load(std::memory_order_acquire);
    return has_kept_.load(std::memory_order_relaxed) ? phase::running : seen;
  }
  void set_phase(phase next) noexcept { phase_.store(next, std::memory_order_relaxed); }
  task<std::optional<T>> hand_out(taker& filled) noexcept {
    filled.number = ++items_;
    return filled.make_finished_task();
  }
  bool is_closed() const noexcept { return is_closed_.load(std::memory_order_relaxed); }

  // Gives `next` the oldest item that is kept, or else the one that the producer is making. Gives
  // nothing, and leaves `next` alone, if the producer rests.
  std::optional<task<std::optional<T>>> take(taker& next) {
    mutex_hold hold(lock_);
    if (taker* const unread = returned_.pop_front()) {
      next.result().take_over(unread->result());
      next.number = unread->number;
      note_kept();
      hold.unlock();
      delete unread;
    } else if (late_.kind() != holds::nothing) {
      next.result().take_over(late_);
      next.number = items_;
      note_kept();
    } else if (phase_.load(std::memory_order_acquire) != phase::running) {
      return std::nullopt;
    } else {
      if (waiting()) refuse_next();
      static_cast<link&>(next) = {{{nullptr, static_cast<waiter*>(&next)}, {}}, next.awaiters()};
      consumer_.store(reinterpret_cast<std::uintptr_t>(static_cast<waiter*>(&next)) |
                          shared_state_base::withdrawable,
                      std::memory_order_release);
      return next.make_task();
    }
    return next.make_finished_task();
  }

  // For a producer that has come to rest after a pause. Returns whether the stream is closed.
  // Otherwise the outlet may be gone.
  bool deliver(item_outcome& made, phase resting) noexcept {
    mutex_hold hold(lock_);
    taker* const consumer = stop_waiting();
    (consumer ? consumer->result() : late_).take_over(made);
    ++items_;
    if (consumer) consumer->number = items_;
    note_kept();
    const bool was_closed = is_closed();
    phase_.store(resting, std::memory_order_release);
    hold.unlock();
    if (consumer) consumer->finish();
    return was_closed;
  }

  // Gives the phase that it found. If that is `running`, the outlet may be gone.
  phase close_outlet() noexcept {
    intrusive_list<taker> unread;
    std::optional<abandonment_batch> wake_later;
    mutex_hold hold(lock_);
    is_closed_.store(true, std::memory_order_relaxed);
    while (taker* next = returned_.pop_front()) unread.push_back(*next);
    interrupt_if_unwanted(wake_later);
    const phase seen = phase_.load(std::memory_order_acquire);
    hold.unlock();
    while (taker* next = unread.pop_front()) {
      next->result().clear();
      delete next;
    }
    let_go(most_takers - takers_);
    return seen;
  }

  // For the producer's end, after the stream's. Gives a fault that no `next()` has taken.
  error_ptr drop_late() noexcept {
    mutex_hold hold(lock_);
    item_outcome dropped(std::move(late_));
    hold.unlock();
    const error_ptr error = dropped.has_error() ? dropped.take_error() : nullptr;
    return error && !is_cancellation(error) ? error : nullptr;
  }

  // For the producer, before it goes on.
  void forget_awaited() noexcept {
    if (MOVENEXT_LIKELY(!has_failed_)) return;
    const std::lock_guard<mutex> hold(lock_);
    if (swap_in(has_failed_, nullptr)(*input_) && is_closed()) was_interrupted_ = true;
    input_ = nullptr;
  }

  void let_go(std::uint64_t count = 1) noexcept {
    std::uint64_t before = holds_.load(std::memory_order_relaxed);
    if (is_only_thread())
      holds_.store(before - count, std::memory_order_relaxed);
    else
      before = holds_.fetch_sub(count, std::memory_order_acq_rel);
    if (before == count) delete this;
  }

  // The taker that waits, in the form of a shared state's word, so that a backtrace can follow it.
  waiter_word consumer_{0};

private:
  // The stream holds the outlet this often, and lends a hold to each taker.
  static constexpr std::uint64_t most_takers = std::uint64_t{1} << 63;

  bool withdraw(taker& leaving) noexcept {
    std::optional<abandonment_batch> wake_later;
    {
      const std::lock_guard<mutex> hold(lock_);
      if (waiting() != &leaving) return true; // It has been served.
      stop_waiting();
      interrupt_if_unwanted(wake_later);
    }
    leaving.result().set_error(cancellation_error());
    leaving.finish();
    return true;
  }

  // Returns whether `unread` is kept.
  bool put_back(taker& unread) noexcept {
    mutex_hold hold(lock_);
    if (is_closed()) return false;
    if (taker* const consumer = stop_waiting()) {
      consumer->result().take_over(unread.result());
      consumer->number = unread.number;
      hold.unlock();
      consumer->finish();
      return false;
    }
    taker* successor = returned_.front();
    while (successor && successor->number < unread.number) successor = returned_.after(*successor);
    returned_.insert_before(successor, unread);
    note_kept();
    return true;
  }

  // The rest need the lock.

  taker* waiting() const noexcept {
    const std::uintptr_t word = consumer_.load(std::memory_order_relaxed);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    return static_cast<taker*>(reinterpret_cast<waiter*>(word & ~shared_state_base::tag_mask));
  }

  taker* stop_waiting() noexcept {
    taker* const consumer = waiting();
    if (!consumer) return nullptr;
    consumer_.exchange(0, std::memory_order_acq_rel); // See `chain_walk::let_finish`.
    chain_walk::let_finish();
    return consumer;
  }

  void note_kept() noexcept {
    has_kept_.store(!returned_.empty() || late_.kind() != holds::nothing,
                    std::memory_order_relaxed);
  }

  // Closing would otherwise wait for input that may never come, and then drop it. It succeeds once,
  // so that the producer can clean up. Its resumption takes the lock, and so is put off.
  void interrupt_if_unwanted(std::optional<abandonment_batch>& wake_later) noexcept {
    const bool is_running = phase_.load(std::memory_order_relaxed) == phase::running;
    if (!input_ || !is_closed() || !is_running || waiting() || was_interrupted_) return;
    wake_later.emplace();
    input_->withdraw(withdrawal::late);
  }

  atomic<phase> phase_{phase::fresh};
  atomic<bool> has_kept_{false}, is_closed_{false};
  bool was_interrupted_ = false;
  atomic<std::uint64_t> holds_{most_takers + 1}; // With the producer's.
  std::uint64_t takers_ = 0, items_ = 0;

  mutex lock_;
  intrusive_list<taker> returned_;  // Oldest first. Owned.
  item_outcome late_;               // What the producer made last, if no taker was waiting.
  operation_base* input_ = nullptr; // What it is paused on.
  bool (*has_failed_)(operation_base&) noexcept = nullptr; // Only the producer touches it.
};

} // namespace movenext::detail
