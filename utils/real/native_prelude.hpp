// The names of prelude.hpp on plain C++20 coroutines, as the benchmark's peer.
#if defined(__cpp_impl_coroutine)
#include <coroutine>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

#define await co_await

namespace {

thread_local std::coroutine_handle<> real_parked;

template <class T> struct real_later : std::suspend_always {
  T value;
  void await_suspend(std::coroutine_handle<> next) const { real_parked = next; }
  T await_resume() const { return value; }
};

template <class T> real_later<T> real_pause(T value) { return {{}, value}; }

template <class T> struct real_result {
  struct box {
    T value;
  };
  std::optional<box> held;
  void return_value(T value) { held.emplace(box{std::forward<T>(value)}); }
  T take() { return std::forward<T>(held.value().value); }
};
template <> struct real_result<void> {
  void return_void() {}
  void take() {}
};

template <class T> struct real_job {
  struct promise_type : real_result<T> {
    std::exception_ptr error;
    real_job get_return_object() {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void unhandled_exception() { error = std::current_exception(); }
  };

  ~real_job() { frame.destroy(); }
  std::coroutine_handle<promise_type> frame;
};

template <class T> using real_task = real_job<std::remove_cv_t<T>>;

template <class T> T real_finish(const real_job<T>& running) {
  while (!running.frame.done()) std::exchange(real_parked, {})();
  if (running.frame.promise().error) std::rethrow_exception(running.frame.promise().error);
  return running.frame.promise().take();
}

} // namespace
#endif
