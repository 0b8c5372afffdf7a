// Awaiting a task without throwing its failure. Without exceptions, this is the way to handle one.
#pragma once

#include <movenext/task.hpp>

#include <type_traits>
#include <utility>

namespace movenext {

// Each but the first and the last stands for one of the runtime's exception types.
enum class task_error : unsigned char {
  none,
  canceled,
  timeout,
  channel_closed,
  broken_promise,
  other
};

// The value of a finished task, or how it failed.
template <class T = void> class task_result {
public:
  explicit operator bool() const noexcept { return result_.kind() == detail::holds::value; }

  task_error error() const noexcept {
    if (!result_.has_error()) return *this ? task_error::none : task_error::other;
    const detail::error_ptr& failure = result_.peek_error();
    if (detail::is_cancellation(failure)) return task_error::canceled;
    if (detail::is_error<timeout_error>(failure)) return task_error::timeout;
    if (detail::is_error<channel_closed>(failure)) return task_error::channel_closed;
    return detail::is_error<broken_promise>(failure) ? task_error::broken_promise
                                                     : task_error::other;
  }

  // These throw the failure, if there is one.
  std::add_lvalue_reference_t<T> operator*() & { return result_.get(); }
  typename detail::const_view<T>::type operator*() const& { return result_.get(); }
  T operator*() && { return result_.take(); }
  auto* operator->() { return MOVENEXT_ADDRESS_OF(**this); }
  auto* operator->() const { return MOVENEXT_ADDRESS_OF(**this); }

private:
  friend detail::result_awaiter<T>;

  explicit task_result(detail::outcome<T>& finished) noexcept {
    result_.take_over(finished);
    if (result_.has_error()) result_.observe_error();
  }

  mutable detail::outcome<T> result_;
};

namespace detail {

template <class T> class [[nodiscard]] result_awaiter {
public:
  explicit result_awaiter(task<T>& awaited) noexcept : awaited_(std::move(awaited)) {}

  bool is_completed() noexcept { return watcher_.is_completed(awaited_); }
  void on_completed(continuation next) { watcher_.on_completed(awaited_, next); }
  task_result<T> get_result() {
    if (task_access::local(awaited_).kind() == holds::nothing) fail_empty_task();
    task_access::take_fault_list(awaited_);
    return task_result<T>(task_access::finished(awaited_));
  }

private:
  task<T> awaited_;
  task_watcher<T> watcher_;
};

} // namespace detail

template <class T> detail::result_awaiter<T> task<T>::as_result() noexcept {
  return detail::result_awaiter<T>(*this);
}

} // namespace movenext
