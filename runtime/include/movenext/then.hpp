#pragma once

#include <movenext/detail/call_operation.hpp>
#include <movenext/task.hpp>

#include <type_traits>
#include <utility>

namespace movenext {
namespace detail {

// A function bound to the task that it follows.
template <class T, class Function> struct follower {
  using argument = std::conditional_t<std::is_invocable_v<Function&, task<T>>, task<T>&&, task<T>&>;

  template <class From>
  follower(From&& from, task<T>& first)
      : function(std::forward<From>(from)), antecedent(std::move(first)) {}

  decltype(auto) operator()() { return std::invoke(function, static_cast<argument>(antecedent)); }

  Function function;
  task<T> antecedent;
};

} // namespace detail

// Calls `function(finished_task)` on the context, whatever the outcome, and gives a task of its
// result.
template <class T> template <class Function> auto task<T>::then(Function&& function) {
  using operation_type = detail::call_operation<detail::follower<T, std::decay_t<Function>>>;
  detail::task_access::require_unawaited(*this);
  auto& state = operation_type::make(std::forward<Function>(function), *this);
  operation_type::start_after(state, operation_type::function_in(state).antecedent);
  return operation_type::task_of(state);
}

} // namespace movenext
