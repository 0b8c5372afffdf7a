#pragma once

#include <movenext/detail/activation.hpp>
#include <movenext/detail/ambient.hpp>
#include <movenext/detail/invoke.hpp>
#include <movenext/detail/operation.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/detail/promise.hpp>
#include <movenext/detail/relay.hpp>

#include <exception>
#include <memory>
#include <type_traits>
#include <utility>

namespace movenext::detail {

// A promise whose value, if nobody reads it, goes back to the task that it came from, and so to a
// channel. That task is never withdrawn, since the call's function object must live until its end.
template <class T> class returning_promise {
public:
  explicit returning_promise(task<T>& consumer) : state_(new state) {
    consumer = state_->make_task();
  }
  returning_promise(returning_promise&& other) noexcept
      : state_(std::exchange(other.state_, nullptr)) {}
  ~returning_promise() {
    if (MOVENEXT_UNLIKELY(state_)) state_->finish();
  }

  const waiter_word* awaiters() const noexcept { return state_->awaiters(); }

  void set_error(std::exception_ptr error) noexcept {
    state_->result().set_error(std::move(error));
    std::exchange(state_, nullptr)->finish();
  }

  void finish_as(task<T>& finished) noexcept {
    state& own = *std::exchange(state_, nullptr);
    std::unique_ptr<fault_list> faults = task_access::take_fault_list(finished);
    own.result().take_over(task_access::peek(finished));
    if (task_access::operation_of(finished)) own.origin = std::move(finished);
    own.finish(std::move(faults));
  }

private:
  struct state final : operation<T> {
    using operation<T>::awaiters, operation<T>::finish;

    bool withdraw(withdrawal) noexcept override { return false; }
    bool take_back() noexcept override {
      if (task_access::operation_of(origin)) task_access::peek(origin).take_over(this->result());
      return false;
    }

    task<T> origin;
  };

  state* state_;
};

// A received item is always inside an object: an optional, or a tuple or vector of those.
template <class Returned, class T>
using promise_for_call =
    std::conditional_t<std::is_class_v<T> && std::is_same_v<plain_t<Returned>, task<T>>,
                       returning_promise<T>, promise<T>>;

// A call that is made later, with the async_local values of now. The function object lives until
// the task that it returns has finished, since that task may refer to its captures.
template <class Function> struct call_operation : relay<call_operation<Function>>, pooled {
  using value_type = unwrapped_result_t<Function>;

  template <class... From>
  explicit call_operation(task<value_type>& consumer, From&&... from)
      : done(consumer), function(std::forward<From>(from)...) {
    this->onward = done.awaiters();
  }

  // Makes the call. The operation deletes itself when it is over.
  continuation starter() noexcept { return this->calling(&execute); }

  // Makes the call on this thread's context when the task has finished, or at once if it has.
  template <class T> void start_after(task<T>& first) {
    this->resume = starter();
    this->context = this_thread.context;
    if (task_access::try_wait(first, *this)) return;
    call_function();
    watch_returned();
  }

  void on_wake() noexcept {
    task<value_type> finished = std::move(returned);
    retire(this).finish_as(finished);
  }

  promise_for_call<std::invoke_result_t<Function&>, value_type> done;
  Function function;
  captured_locals locals;
  task<value_type> returned;

private:
  static void execute(void* address) noexcept {
    auto& self = static_cast<call_operation&>(link::from_argument(address));
    if (const std::exception_ptr* reason = take_abandonment_reason())
      return retire(&self).set_error(*reason);
    call_for(self.onward, [&] { self.call_function(); });
    self.watch_returned();
  }

  void call_function() noexcept {
    locals.apply([&] { returned = invoke_as_task(function); });
  }

  void watch_returned() noexcept {
    this->relay_again();
    if (!this->wait_for(returned)) on_wake();
  }
};

} // namespace movenext::detail
