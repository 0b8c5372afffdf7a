// Tasks that are finished from the start. None of them allocates.
#pragma once

#include <movenext/port/error_ptr.hpp>
#include <movenext/task.hpp>

#include <type_traits>
#include <utility>

namespace movenext {

inline task<> completed_task() noexcept {
  task<> ready;
  detail::task_access::local(ready).set_value();
  return ready;
}

// A `task<T>`, where T is the type of `value` unless it is given.
template <class T = void, class Value = T> auto from_result(Value&& value) {
  task<std::conditional_t<std::is_void_v<T>, std::decay_t<Value>, T>> ready;
  detail::task_access::local(ready).set_value(std::forward<Value>(value));
  return ready;
}

template <class T = void> task<T> from_exception(detail::error_ptr error) {
  task<T> ready;
  detail::task_access::local(ready).set_error(detail::non_null(std::move(error)));
  return ready;
}

template <class T = void> task<T> from_canceled() noexcept {
  task<T> ready;
  detail::task_access::local(ready).set_error(detail::cancellation_error());
  return ready;
}

} // namespace movenext
