// Limits on a wait. In each, a result beats the limit: `timeout_error` means that there was none.
#pragma once

#include <movenext/cancellation_source.hpp>
#include <movenext/detail/invoke.hpp>
#include <movenext/detail/operation.hpp>
#include <movenext/detail/relay.hpp>
#include <movenext/port/timers.hpp>
#include <movenext/ready.hpp>
#include <movenext/shared_task.hpp>

#include <chrono>
#include <optional>
#include <type_traits>
#include <utility>

namespace movenext {
namespace detail {

template <class T> bool is_canceled(task<T>& finished) noexcept {
  const outcome<T>& result = task_access::peek(finished);
  return result.has_error() && is_cancellation(result.peek_error());
}

// A task against a timer. Each has a hold on the operation, and tries to call off the other.
template <class T>
class timeout_race final : public composite<T>, public timer, public relay<timeout_race<T>> {
public:
  explicit timeout_race(task<T>& started)
      : composite<T>(2), timer(context_timers::current()), watched_(std::move(started)),
        is_withdrawable_(this->pass_withdrawals_to(watched_)) {
    if (!is_withdrawable_) this->rank = 1;
    this->onward = this->awaiters();
  }

  task<T> start(clock::time_point due) noexcept {
    if (!this->wait_for(watched_, shared_state_base::withdrawable)) on_wake();
    if (!arm(due)) this->let_go();
    return this->make_task();
  }

  void on_wake() noexcept {
    if (disarm()) this->let_go();
    this->let_go();
  }

private:
  void on_expiry(context_id busy) noexcept override {
    // The result may be on its way through that context's queue.
    if (busy != context_id::none && matters_only_to(busy)) return expire_again();
    is_late_ = true;
    withdraw_inputs(withdrawal::late);
    this->let_go();
  }

  bool matters_only_to(context_id home) noexcept override { return this->is_awaited_only_on(home); }

  bool withdraw_inputs(withdrawal why) noexcept override {
    if (is_withdrawable_ && task_access::operation_of(watched_)->withdraw(why)) return true;
    if (this->stop_waiting(watched_)) on_wake();
    return true;
  }

  void end() noexcept override {
    if (task_access::has_finished(watched_) && !(is_late_ && is_canceled(watched_)))
      return this->finish_as(watched_, task_access::operation_of(watched_) != nullptr);
    watched_.forget();
    this->result().set_error(is_late_ ? make_error<timeout_error>() : cancellation_error());
    this->finish();
  }

  bool take_back() noexcept override {
    this->give_result_back(watched_);
    return false;
  }

  task<T> watched_;
  const bool is_withdrawable_;
  bool is_late_ = false;
};

// A call with a token that counts down. The function object lives until the call has ended.
template <class Function, class T = unwrapped_result_t<Function, const cancellation_token&>>
class timed_call final : public composite<T>, public relay<timed_call<Function, T>> {
public:
  timed_call(Function&& function, cancellation_token token, cancellation_token parent)
      : function_(std::in_place, std::move(function)), token_(std::move(token)),
        parent_(std::move(parent)) {
    this->onward = this->awaiters();
  }

  task<T> start() noexcept {
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only `end` empties it.
    returned_ = invoke_as_task(*function_, std::as_const(token_));
    this->pass_withdrawals_to(returned_);
    if (!this->wait_for(returned_)) on_wake();
    return this->make_task();
  }

  void on_wake() noexcept { this->let_go(); }

private:
  bool withdraw_inputs(withdrawal why) noexcept override {
    operation_base* const inner = task_access::operation_of(returned_);
    return inner->rank < this->rank && inner->withdraw(why);
  }

  void end() noexcept override {
    const bool is_late = is_canceled(returned_) && token_.is_cancellation_requested() &&
                         !parent_.is_cancellation_requested();
    function_.reset();
    token_ = parent_ = cancellation_token();
    if (!is_late) return this->finish_as(returned_, this->rank > 0);
    returned_.forget();
    this->result().set_error(make_error<timeout_error>());
    this->finish();
  }

  bool take_back() noexcept override {
    this->give_result_back(returned_);
    return false;
  }

  std::optional<Function> function_;
  cancellation_token token_, parent_;
  task<T> returned_;
};

} // namespace detail

// Gives the task's result, or throws timeout_error when it is late. A late wait, such as a receive
// or a send, is withdrawn and has had no effect. A late function runs on.
template <class T, class Rep, class Period>
task<T> with_timeout(task<T>&& started, std::chrono::duration<Rep, Period> limit) {
  detail::task_access::require_unawaited(started);
  if (detail::task_access::has_finished(started)) return std::move(started);
  auto* const race = new detail::timeout_race<T>(started);
  return race->start(race->queue().deadline_after(limit));
}

// The same for one more wait on a shared task, which gives a copy of its result.
template <class T, class Rep, class Period>
task<detail::shared_result_t<T>> with_timeout(const shared_task<T>& shared,
                                              std::chrono::duration<Rep, Period> limit) {
  return movenext::with_timeout(detail::shared_wait<T>::start(shared), limit);
}

// Calls `function(token)`, cancels the token when that is late or `parent` is cancelled, and waits
// for the end. Only a call that ends canceled because it was late gives timeout_error.
template <class Function, class Rep, class Period>
task<detail::unwrapped_result_t<Function, const cancellation_token&>>
with_timeout(Function function, std::chrono::duration<Rep, Period> limit,
             cancellation_token parent = {}) {
  if (parent.is_cancellation_requested())
    return from_canceled<detail::unwrapped_result_t<Function, const cancellation_token&>>();
  const cancellation_source countdown = cancellation_source::linked(parent);
  countdown.cancel_after(limit);
  return (new detail::timed_call<Function>(std::move(function), countdown.token(),
                                           std::move(parent)))
      ->start();
}

} // namespace movenext
