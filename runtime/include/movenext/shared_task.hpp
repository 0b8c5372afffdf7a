#pragma once

#include <movenext/detail/relay.hpp>
#include <movenext/task.hpp>

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace movenext {
namespace detail {

struct shared_waiter : link {
  shared_waiter* earlier = nullptr;
};

// The one awaiter of a task, which passes its end on to any number of others.
template <class T> class broadcast : public relay<broadcast<T>> {
public:
  static std::shared_ptr<broadcast> start(task<T>& from) {
    auto state = std::make_shared<broadcast>();
    state->source = std::move(from);
    state->self_ = state;
    state->onward = &state->latest_;
    if (!state->wait_for(state->source)) state->on_wake();
    return state;
  }

  ~broadcast() {
    if (observed_.load(std::memory_order_relaxed)) task_access::finished(source).observe_error();
  }

  // Acquire, here and below: the closed mark publishes the result.
  bool is_finished() const noexcept { return latest_.load(std::memory_order_acquire) == closed; }

  bool try_wait(shared_waiter& node) noexcept {
    std::uintptr_t seen = latest_.load(std::memory_order_acquire);
    do {
      if (seen == closed) return false;
      node.earlier = waiter_at(seen);
    } while (!latest_.compare_exchange_weak(seen, reinterpret_cast<std::uintptr_t>(&node),
                                            std::memory_order_acq_rel, std::memory_order_acquire));
    return true;
  }

  // Many threads read the outcome, so the fact that it was seen is kept beside it.
  const std::exception_ptr& observe_error() noexcept {
    observed_.store(true, std::memory_order_relaxed);
    return task_access::finished(source).peek_error();
  }

  void on_wake() noexcept {
    std::shared_ptr<broadcast> alive = std::move(self_);
    shared_waiter* node = waiter_at(latest_.exchange(closed, std::memory_order_acq_rel));
    alive.reset();
    shared_waiter* oldest = nullptr;
    while (node) oldest = std::exchange(node, std::exchange(node->earlier, oldest));
    while (oldest) wake(*std::exchange(oldest, oldest->earlier));
  }

  task<T> source;

private:
  static constexpr std::uintptr_t closed = shared_state_base::finished;

  static shared_waiter* waiter_at(std::uintptr_t word) noexcept {
    return reinterpret_cast<shared_waiter*>(word); // NOLINT(performance-no-int-to-ptr)
  }

  waiter_word latest_{0}; // A stack of waiters, or `closed`.
  std::atomic<bool> observed_{false};
  std::shared_ptr<broadcast> self_; // While the source runs.
};

} // namespace detail

// A task that can be copied, and awaited by any number of functions. They resume in order.
template <class T = void> class [[nodiscard]] shared_task {
public:
  using value_type = T;
  using reference = typename detail::const_view<T>::type;

  // An empty task, like one that was moved from.
  shared_task() = default;

  bool is_completed() const { return checked().is_finished(); }
  task_status status() const {
    return is_completed() ? state_->source.status() : task_status::running;
  }

  void wait() const {
    if (!is_completed()) detail::block_on<detail::shared_waiter>(*state_);
  }
  reference get() const {
    wait();
    return result(*state_);
  }

  std::vector<std::exception_ptr> exceptions() const {
    if (status() != task_status::faulted) return {};
    state_->observe_error();
    return detail::task_access::peek_faults(state_->source);
  }

  class [[nodiscard]] awaiter {
  public:
    bool is_completed() const noexcept { return state_->is_finished(); }
    void on_completed(continuation next) {
      node_.resume = next;
      node_.context = resume_on_context_ ? detail::this_thread.context : nullptr;
      if (!state_->try_wait(node_)) next();
    }
    reference get_result() const { return result(*state_); }

  private:
    friend shared_task;
    awaiter(std::shared_ptr<detail::broadcast<T>> state, bool resume_on_context) noexcept
        : state_(std::move(state)), resume_on_context_(resume_on_context) {}

    // Its own reference, since the shared_task may be assigned to meanwhile.
    std::shared_ptr<detail::broadcast<T>> state_;
    detail::shared_waiter node_{};
    bool resume_on_context_;
  };

  awaiter get_awaiter() const { return configure_await(true); }
  awaiter configure_await(bool resume_on_context) const {
    checked();
    return {state_, resume_on_context};
  }

private:
  friend task<T>;

  detail::broadcast<T>& checked() const {
    if (!state_) detail::fail<std::logic_error>("the shared_task is empty");
    return *state_;
  }

  static reference result(detail::broadcast<T>& state) {
    detail::outcome<T>& finished = detail::task_access::finished(state.source);
    if (finished.has_error()) detail::rethrow(state.observe_error());
    return finished.get();
  }

  std::shared_ptr<detail::broadcast<T>> state_;
};

template <class T> shared_task<T> task<T>::share() {
  detail::task_access::require_unawaited(*this);
  shared_task<T> result;
  result.state_ = detail::broadcast<T>::start(*this);
  return result;
}

} // namespace movenext
