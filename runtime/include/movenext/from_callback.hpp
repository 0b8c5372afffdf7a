#pragma once

#include <movenext/port/error_ptr.hpp>
#include <movenext/task_source.hpp>

#include <functional>
#include <type_traits>
#include <utility>

namespace movenext {
namespace detail {

// What `from_callback` hands out. It is copyable, and the first call on any copy wins.
template <class T> class callback {
public:
  explicit callback(task_source<T> source) noexcept : source_(std::move(source)) {}

  void operator()(argument_t<T> value) const { source_.try_set_result(std::forward<T>(value)); }
  template <class U = T, std::enable_if_t<std::is_void_v<U>, int> = 0> void operator()() const {
    source_.try_set_result();
  }

  // A failure that comes too late goes to the unobserved-exception handler.
  void fail(const error_ptr& error) const {
    if (!source_.try_set_exception(error)) report_unobserved(error);
  }

private:
  task_source<T> source_;
};

} // namespace detail

// Calls `start(callback)`, and gives a task that the callback finishes, as does an exception from
// `start`.
template <class T = void, class Start> task<T> from_callback(Start&& start) {
  const task_source<T> source;
  task<T> result = source.get_task();
  MOVENEXT_TRY { std::invoke(std::forward<Start>(start), detail::callback<T>(source)); }
  MOVENEXT_CATCH_ALL { detail::callback<T>(source).fail(detail::current_exception()); }
  return result;
}

} // namespace movenext
