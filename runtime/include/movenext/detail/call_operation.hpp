#pragma once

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
      : done(consumer), function(std::forward<From>(from)...) {}

  // Makes the call. The operation deletes itself when it is over.
  continuation starter() noexcept { return {&execute, this}; }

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
    auto& self = *static_cast<call_operation*>(address);
    self.locals.apply([&] { self.returned = invoke_as_task(self.function); });
    if (!self.wait_for(self.returned)) self.on_wake();
  }
};

} // namespace movenext::detail
