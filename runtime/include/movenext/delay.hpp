#pragma once

#include <movenext/cancellation_token.hpp>
#include <movenext/detail/promise.hpp>
#include <movenext/detail/timer_queue.hpp>
#include <movenext/ready.hpp>

#include <chrono>
#include <utility>

namespace movenext {
namespace detail {

// Whoever takes the timer out of the queue, or keeps it from getting in, finishes the task.
struct delay_operation final : timer, cancellation_hook, pooled {
  explicit delay_operation(task<>& consumer) : done(consumer) {}
  ~delay_operation() { detach(); }

  static task<> start(clock::time_point deadline, cancellation_token token) {
    timer_queue& timers = timer_queue::instance();
    expect_delay(deadline);
    task<> delayed;
    auto* operation = new delay_operation(delayed);
    if (!operation->attach(token_access::state(std::move(token))) ||
        !timers.arm(*operation, deadline))
      retire(operation).set_error(cancellation_error());
    return delayed;
  }

  void on_expiry() noexcept override { retire(this).set_value(); }
  void on_cancel() override {
    if (timer_queue::instance().disarm(*this)) retire(this).set_error(cancellation_error());
  }

  promise<void> done;
};

} // namespace detail

// A task that finishes no sooner than `wait` from now, and holds no thread meanwhile.
template <class Rep, class Period>
task<> delay(std::chrono::duration<Rep, Period> wait, cancellation_token token = {}) {
  if (token.is_cancellation_requested()) return from_canceled();
  if (wait <= wait.zero()) return completed_task();
  return detail::delay_operation::start(detail::deadline_after(wait), std::move(token));
}

} // namespace movenext
