#pragma once

#include <movenext/cancellation_token.hpp>
#include <movenext/detail/operation.hpp>
#include <movenext/now.hpp>
#include <movenext/port/timers.hpp>
#include <movenext/ready.hpp>

#include <chrono>
#include <utility>

namespace movenext {
namespace detail {

// Whoever takes the timer out of the queue, or keeps it from getting in, finishes the task.
class delay_operation final : public operation<void>, public timer, cancellation_hook {
public:
  template <class = void> delay_operation() : timer(context_timers::current()) {}

  task<> start(clock::time_point due, cancellation_token token) noexcept {
    note_.begin({[](void* self) { static_cast<delay_operation*>(self)->on_cancel(); }, this});
    if (!attach(token_access::state(std::move(token))) || !arm(due)) end(false);
    return make_task();
  }

private:
  void on_expiry(context_id) noexcept override { end(true); }
  void on_cancel() override { withdraw(withdrawal::dropped); }
  bool withdraw(withdrawal) noexcept override {
    if (disarm()) end(false);
    return true;
  }
  bool matters_only_to(context_id context) noexcept override { return is_awaited_only_on(context); }

  void end(bool has_expired) noexcept {
    note_.end();
    detach();
    has_expired ? result().set_value() : result().set_error(cancellation_error());
    finish();
  }

  wait_note note_;
};

} // namespace detail

// A task that finishes no sooner than `wait` from now, and holds no thread meanwhile. Dropping it
// frees the timer.
template <class Rep, class Period>
task<> delay(std::chrono::duration<Rep, Period> wait, cancellation_token token = {}) {
  if (token.is_cancellation_requested()) return from_canceled();
  if (wait <= wait.zero()) return completed_task();
  auto* const operation = new detail::delay_operation;
  return operation->start(operation->queue().deadline_after(wait), std::move(token));
}

} // namespace movenext
