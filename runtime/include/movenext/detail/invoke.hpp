// Calling a user's function, whether or not it is async, for a task of its result.
#pragma once

#include <movenext/port/error_ptr.hpp>
#include <movenext/task.hpp>

#include <functional>
#include <type_traits>
#include <utility>

namespace movenext {
template <class T> class lazy_task;
}

namespace movenext::detail {

template <class Returned> struct unwrapped : type_tag<std::remove_cv_t<Returned>> {};
template <class T> struct unwrapped<T&&> : unwrapped<T> {};
template <class T> struct unwrapped<task<T>> : type_tag<T> {};
template <class T> struct unwrapped<lazy_task<T>> : type_tag<T> {};

template <class Function, class... Arguments>
using unwrapped_result_t = typename unwrapped<std::invoke_result_t<Function&, Arguments...>>::type;

// An exception goes into the task, which is never empty and has no awaiter.
template <class Function, class... Arguments>
task<unwrapped_result_t<Function, Arguments...>> invoke_as_task(Function& function,
                                                                Arguments&&... arguments) noexcept {
  using returned = plain_t<std::invoke_result_t<Function&, Arguments...>>;
  using value = unwrapped_result_t<Function, Arguments...>;
  const auto call = [&]() -> decltype(auto) {
    return std::invoke(function, std::forward<Arguments>(arguments)...);
  };
  task<value> result;
  MOVENEXT_TRY {
    if constexpr (std::is_same_v<returned, task<value>>) {
      task<value> started = call();
      task_access::require_unawaited(started);
      result = std::move(started);
    } else if constexpr (std::is_same_v<returned, lazy_task<value>>) {
      result = call().start();
    } else if constexpr (std::is_void_v<value>) {
      call();
      task_access::local(result).set_value();
    } else {
      task_access::local(result).set_value(call());
    }
  }
  MOVENEXT_CATCH_ALL { task_access::local(result).set_error(current_exception()); }
  return result;
}

} // namespace movenext::detail
