#pragma once

#include <movenext/detail/relay.hpp>
#include <movenext/port/atomic.hpp>
#include <movenext/port/mutex.hpp>
#include <movenext/task.hpp>

#include <cstdint>
#include <memory>
#include <utility>

namespace movenext::detail {

struct shared_waiter : link {
  shared_waiter() noexcept : link{} {}

  shared_waiter* earlier = nullptr;
  shared_waiter* later = nullptr;
  bool is_waiting = false;
};

// The one awaiter of a task, which passes its end on to any number of others.
template <class T> class broadcast : public relay<broadcast<T>> {
public:
  // The references that it gives share a count. With the last of them, a wait is withdrawn.
  static std::shared_ptr<broadcast> start(task<T>& from) {
    std::shared_ptr<broadcast> state(new broadcast, [](broadcast* last) { last->let_go(true); });
    state->source = std::move(from);
    state->is_of_operation = task_access::operation_of(state->source) != nullptr;
    state->holds_.store(2, std::memory_order_relaxed);
    state->onward = &state->latest_;
    if (!state->wait_for(state->source)) state->on_wake();
    return state;
  }

  // Acquire, here and below: the closed mark publishes the result.
  bool is_finished() const noexcept { return latest_.load(std::memory_order_acquire) == closed; }

  bool try_wait(shared_waiter& node) noexcept {
    if (timers_lack_thread()) rescue_timers(never);
    const std::lock_guard<mutex> hold(lock_);
    if (is_finished()) return false;
    node.earlier = last_;
    node.later = nullptr;
    node.is_waiting = true;
    (last_ ? last_->later : first_) = &node;
    set_last(&node);
    return true;
  }

  // Returns false if it is too late, and the node will be woken.
  bool try_withdraw(shared_waiter& node) noexcept {
    {
      const std::lock_guard<mutex> hold(lock_);
      if (is_finished() || !swap_in(node.is_waiting, false)) return false;
      (node.earlier ? node.earlier->later : first_) = node.later;
      if (node.later) node.later->earlier = node.earlier;
      set_last(node.later ? last_ : node.earlier);
    }
    chain_walk::let_finish();
    return true;
  }

  // Many threads read the outcome, so the fact that it was seen is kept beside it.
  outcome<T>& observe() noexcept {
    is_observed_.store(true, std::memory_order_relaxed); // `let_go` publishes it.
    return task_access::peek(source);
  }

  void on_wake() noexcept {
    shared_waiter* next = nullptr;
    {
      const std::lock_guard<mutex> hold(lock_);
      latest_.store(closed, std::memory_order_release);
      next = first_;
    }
    let_go(false);
    while (next) wake(*swap_in(next, next->later));
  }

  task<T> source;
  bool is_of_operation = false;

private:
  static constexpr std::uintptr_t closed = shared_state_base::finished;

  // Acquire-release, as in the word of a task whose waiter may be withdrawn.
  void set_last(shared_waiter* node) noexcept {
    last_ = node;
    latest_.exchange(node ? reinterpret_cast<std::uintptr_t>(static_cast<waiter*>(node)) |
                                shared_state_base::withdrawable
                          : 0,
                     std::memory_order_acq_rel);
  }

  void let_go(bool is_unwanted) noexcept {
    if (is_unwanted && is_of_operation && !is_finished())
      task_access::operation_of(source)->withdraw(withdrawal::dropped);
    // Acquire-release: every use on another thread comes before the deletion.
    if (holds_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    if (is_observed_.load(std::memory_order_relaxed)) {
      outcome<T>& finished = task_access::finished(source);
      if (finished.has_error()) finished.observe_error();
    }
    delete this;
  }

  mutex lock_;
  shared_waiter* first_ = nullptr;
  shared_waiter* last_ = nullptr;
  waiter_word latest_{0};     // The last waiter, for backtraces, or `closed`.
  atomic<unsigned> holds_{1}; // The references, and the source while it runs.
  atomic<bool> is_observed_{false};
};

} // namespace movenext::detail
