#pragma once

#include <movenext/detail/activation.hpp>
#include <movenext/detail/ambient.hpp>
#include <movenext/detail/invoke.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/detail/promise.hpp>
#include <movenext/detail/relay.hpp>

#include <utility>

namespace movenext::detail {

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

  promise<value_type> done;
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
