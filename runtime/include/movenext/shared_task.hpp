#pragma once

#include <movenext/detail/broadcast.hpp>
#include <movenext/detail/operation.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/task.hpp>

#include <memory>
#include <stdexcept>
#include <type_traits>
#include <utility>
#include <vector>

namespace movenext {
namespace detail {
template <class T> class shared_wait;
} // namespace detail

// A task that can be copied, and awaited by any number of functions. They resume in order.
template <class T = void> class [[nodiscard]] shared_task {
public:
  using value_type = T;
  using reference = typename detail::const_view<T>::type;

  // An empty task, like one that was moved from.
  shared_task() = default;

  bool is_completed() const {
    if (checked().is_finished()) return true;
    // A thread that keeps asking for a timer is not serving it.
    if (state_->is_of_operation) detail::rescue_overdue_timers();
    return false;
  }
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

  std::vector<detail::error_ptr> exceptions() const {
    if (status() != task_status::faulted) return {};
    state_->observe();
    return detail::task_access::peek_faults(state_->source);
  }

  class [[nodiscard]] awaiter {
  public:
    bool is_completed() const noexcept { return state_->is_finished(); }
    void on_completed(continuation next) {
      node_.resume = next;
      node_.context = home();
      if (!state_->try_wait(node_)) next();
    }
    reference get_result() const { return result(*state_); }

    using wraps_task = void;
    template <class Outcome> bool copy_error(Outcome& into) const noexcept {
      const detail::outcome<T>& finished = state_->observe();
      if (finished.has_error()) into.set_error(finished.peek_error());
      return finished.has_error();
    }

    // For a waiter that may have to leave.
    detail::broadcast<T>& watched() const noexcept { return *state_; }
    detail::context_id home() const noexcept {
      return resume_on_context_ ? detail::this_thread.context : detail::context_id::none;
    }

  private:
    friend shared_task;
    awaiter(std::shared_ptr<detail::broadcast<T>> state, bool resume_on_context) noexcept
        : state_(std::move(state)), resume_on_context_(resume_on_context) {}

    // Its own reference, since the shared_task may be assigned to meanwhile.
    std::shared_ptr<detail::broadcast<T>> state_;
    detail::shared_waiter node_;
    bool resume_on_context_;
  };

  awaiter get_awaiter() const { return configure_await(true); }
  awaiter configure_await(bool resume_on_context) const {
    checked();
    return {state_, resume_on_context};
  }

private:
  friend task<T>;
  friend detail::shared_wait<T>;

  detail::broadcast<T>& checked() const {
    if (!state_) detail::fail<std::logic_error>("the shared_task is empty");
    return *state_;
  }

  static reference result(detail::broadcast<T>& state) {
    detail::outcome<T>& finished = state.observe();
    if (finished.has_error()) detail::rethrow(finished.peek_error());
    return finished.get();
  }

  std::shared_ptr<detail::broadcast<T>> state_;
};

namespace detail {

// What one wait for a shared task can give as its own: a copy, if there can be one.
template <class T>
using shared_result_t = std::conditional_t<std::is_copy_constructible_v<T> || std::is_void_v<T>, T,
                                           typename const_view<T>::type>;

// One wait for a shared task, as a task that can be withdrawn.
template <class T> class shared_wait final : public operation<shared_result_t<T>> {
public:
  static task<shared_result_t<T>> start(const shared_task<T>& shared) {
    shared.checked();
    auto* const self = new shared_wait(shared.state_);
    if (!self->state_->try_wait(self->node_)) self->end();
    return self->make_task();
  }

  ~shared_wait() override {
    if (is_taken_) state_->observe();
  }

private:
  struct node : shared_waiter {
    shared_wait* owner = nullptr;
  };

  explicit shared_wait(std::shared_ptr<broadcast<T>> state) noexcept : state_(std::move(state)) {
    const auto call = [](void* address) {
      static_cast<node*>(static_cast<waiter*>(address))->owner->end();
    };
    node_.resume = {call, static_cast<waiter*>(&node_)};
    node_.context = context_id::any;
    node_.onward = this->awaiters();
    node_.owner = this;
  }

  void end() noexcept {
    outcome<T>& finished = task_access::peek(state_->source);
    is_taken_ = true;
    if (finished.has_error())
      this->result().set_error(finished.peek_error());
    else if constexpr (std::is_void_v<T>)
      this->result().set_value();
    else
      this->result().try_set_value(static_cast<typename const_view<T>::type>(finished.get()));
    this->finish();
  }

  bool withdraw(withdrawal) noexcept override {
    if (!state_->try_withdraw(node_)) return true;
    this->result().set_error(cancellation_error());
    this->finish();
    return true;
  }

  bool take_back() noexcept override {
    is_taken_ = false;
    return false;
  }

  const std::shared_ptr<broadcast<T>> state_;
  node node_;
  bool is_taken_ = false; // It has the outcome, and has not been dropped with that unread.
};

} // namespace detail

template <class T> shared_task<T> task<T>::share() {
  MOVENEXT_NEEDS_HEAP(T, "a shared_task", "await the task in one place");
  detail::task_access::require_unawaited(*this);
  shared_task<T> result;
  result.state_ = detail::broadcast<T>::start(*this);
  return result;
}

} // namespace movenext
