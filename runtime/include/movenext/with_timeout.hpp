#pragma once

#include <movenext/cancellation_source.hpp>
#include <movenext/detail/invoke.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/detail/promise.hpp>
#include <movenext/detail/relay.hpp>
#include <movenext/detail/timer_queue.hpp>

#include <atomic>
#include <chrono>
#include <type_traits>
#include <utility>

namespace movenext {
namespace detail {

// A task against a timer. Each side tries to call off the other. If neither can, the task has
// finished just in time, and the side that is done last gives its result.
template <class T> struct timeout_race final : timer, relay<timeout_race<T>>, pooled {
  timeout_race(task<T>& consumer, task<T>& started) : done(consumer), watched(std::move(started)) {
    this->onward = done.awaiters();
  }

  void start(clock::time_point deadline) noexcept {
    if (!this->wait_for(watched, shared_state_base::withdrawable)) return pass_on();
    if (!timers.arm(*this, deadline)) arrive();
  }

  void on_wake() noexcept { timers.disarm(*this) ? pass_on() : arrive(); }

  void on_expiry() noexcept override {
    if (!task_access::local(watched).state()->try_withdraw(*this)) return arrive();
    chain_walk::let_finish();
    retire(this).set_error(make_error<timeout_error>());
  }

  void arrive() noexcept {
    if (one_arrived.exchange(true, std::memory_order_acq_rel)) pass_on();
  }

  void pass_on() noexcept {
    task<T> finished = std::move(watched);
    retire(this).finish_as(finished);
  }

  timer_queue& timers = timer_queue::instance();
  promise<T> done;
  task<T> watched;
  std::atomic<bool> one_arrived{false};
};

// A call with a token that counts down. The function object lives until the call has ended.
template <class Function> struct timed_call : relay<timed_call<Function>>, pooled {
  using value_type = unwrapped_result_t<Function, const cancellation_token&>;

  timed_call(task<value_type>& consumer, Function&& callable, const cancellation_source& countdown)
      : done(consumer), function(std::move(callable)), token(countdown.token()) {
    this->onward = done.awaiters();
  }

  void start() noexcept {
    returned = invoke_as_task(function, token);
    if (!this->wait_for(returned)) on_wake();
  }

  void on_wake() noexcept {
    task<value_type> finished = std::move(returned);
    if (!token.is_cancellation_requested() || finished.status() == task_status::faulted)
      return retire(this).finish_as(finished);
    finished.forget();
    retire(this).set_error(make_error<timeout_error>());
  }

  promise<value_type> done;
  Function function;
  const cancellation_token token;
  task<value_type> returned;
};

} // namespace detail

// Gives the task's result, or throws timeout_error when it is late. A late task runs on.
template <class T, class Rep, class Period>
task<T> with_timeout(task<T>&& started, std::chrono::duration<Rep, Period> limit) {
  detail::task_access::require_unawaited(started);
  if (started.is_completed()) return std::move(started);
  task<T> limited;
  (new detail::timeout_race<T>(limited, started))->start(detail::deadline_after(limit));
  return limited;
}

// Calls `function(token)`, cancels the token when that is late, and waits for the end. A late call
// gives timeout_error, unless it has a fault of its own.
template <class Function, class Rep, class Period>
task<detail::unwrapped_result_t<Function, const cancellation_token&>>
with_timeout(Function function, std::chrono::duration<Rep, Period> limit) {
  const cancellation_source countdown;
  countdown.cancel_after(limit);
  task<typename detail::timed_call<Function>::value_type> limited;
  (new detail::timed_call<Function>(limited, std::move(function), countdown))->start();
  return limited;
}

} // namespace movenext
