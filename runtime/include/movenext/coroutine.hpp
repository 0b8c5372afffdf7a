// C++20 coroutines and async functions awaiting each other. Both directions resume on the context
// and keep async_local values.
#pragma once

#include <movenext/async.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/detail/task_frame.hpp>
#include <movenext/detail/waiter.hpp>

#include <coroutine>
#include <cstddef>
#include <exception>
#include <type_traits>
#include <utility>

namespace movenext {
namespace detail {

template <class T>
concept standard_awaiter = requires(T& awaiter) {
  static_cast<bool>(awaiter.await_ready());
  awaiter.await_resume();
};

template <class T>
concept has_member_co_await = requires(T&& operand) {
  { std::forward<T>(operand).operator co_await() } -> standard_awaiter;
};
template <class T>
concept has_free_co_await = requires(T&& operand) {
  { operator co_await(std::forward<T>(operand)) } -> standard_awaiter;
};
template <class T>
concept standard_awaitable = has_member_co_await<T> || has_free_co_await<T> || standard_awaiter<T>;

template <class T> decltype(auto) standard_awaiter_of(T&& operand) {
  if constexpr (has_member_co_await<T>)
    return std::forward<T>(operand).operator co_await();
  else if constexpr (has_free_co_await<T>)
    return operator co_await(std::forward<T>(operand));
  else
    return static_cast<T&>(operand);
}

// A coroutine that exists only to have a handle: resuming it wakes a waiter, and ends it.
struct waker {
  struct promise_type {
    explicit promise_type(waiter& target) noexcept : woken(target) {}

    struct final_awaiter : std::suspend_always {
      void await_suspend(std::coroutine_handle<promise_type> self) const noexcept {
        waiter& target = self.promise().woken;
        self.destroy();
        wake(target);
      }
    };

    static void* operator new(std::size_t size) {
      return pooled::operator new(round_up(size, __STDCPP_DEFAULT_NEW_ALIGNMENT__));
    }
    static void operator delete(void* frame, std::size_t size) noexcept {
      pooled::operator delete(frame, round_up(size, __STDCPP_DEFAULT_NEW_ALIGNMENT__));
    }

    waker get_return_object() noexcept {
      return {std::coroutine_handle<promise_type>::from_promise(*this)};
    }
    std::suspend_always initial_suspend() const noexcept { return {}; }
    final_awaiter final_suspend() const noexcept { return {}; }
    void return_void() const noexcept {}
    void unhandled_exception() const noexcept { std::terminate(); }

    waiter& woken;
  };

  std::coroutine_handle<promise_type> handle;
};

inline waker make_waker(waiter&) { co_return; }

// Lets an async function await a standard awaitable.
template <class Operand> class standard_adapter {
public:
  explicit standard_adapter(Operand&& operand)
      : awaiter_(detail::standard_awaiter_of(std::forward<Operand>(operand))) {}

  bool is_completed() { return static_cast<bool>(awaiter_.await_ready()); }

  void on_completed(continuation next) {
    node_ = {next, {this_thread.context}};
    const auto handle = make_waker(node_).handle;
    std::coroutine_handle<> successor = handle;
    rollback unused([&] { handle.destroy(); });
    using verdict = decltype(awaiter_.await_suspend(handle));
    if constexpr (std::is_void_v<verdict>) {
      awaiter_.await_suspend(handle);
      successor = nullptr;
    } else if constexpr (std::is_same_v<verdict, bool>) {
      if (awaiter_.await_suspend(handle)) successor = nullptr;
    } else {
      successor = awaiter_.await_suspend(handle);
    }
    unused.dismiss();
    if (successor) successor.resume();
  }

  decltype(auto) get_result() { return awaiter_.await_resume(); }

private:
  decltype(detail::standard_awaiter_of(std::declval<Operand>())) awaiter_;
  waiter node_{};
};

// Lets a coroutine await anything that an async function can.
template <class Operand> class coroutine_awaiter {
public:
  explicit coroutine_awaiter(Operand& operand) : operand_(operand), strategy_(operand) {}

  bool await_ready() { return strategy_.is_completed(operand_); }

  bool await_suspend(std::coroutine_handle<> paused) {
    return !pause_on(*this, {&resume<coroutine_frame>, paused.address()});
  }
  void on_completed(continuation next) { strategy_.on_completed(operand_, next); }

  await_result_t<Operand> await_resume() { return strategy_.get_result(operand_); }

private:
  struct coroutine_frame {
    static void run(void* address) { std::coroutine_handle<>::from_address(address).resume(); }
  };

  Operand& operand_;
  strategy_t<Operand> strategy_;
};

template <class T> inline constexpr bool is_task = false;
template <class T> inline constexpr bool is_task<task<T>> = true;

// Awaitable by its own members, rather than through awaitable_traits.
template <class T>
concept native_awaitable =
    is_task<plain_t<T>> || is_valid<awaiter_members, T> || is_valid<member_awaiter, T>;

// Argument-dependent lookup finds this for the awaitables of both of the runtime's namespaces.
// Clang 14 refuses the declaration for a scalar before it looks at constraints, hence enable_if.
template <class Operand, std::enable_if_t<native_awaitable<Operand>, int> = 0>
  requires(!has_member_co_await<Operand> && !standard_awaiter<Operand>)
coroutine_awaiter<Operand> operator co_await(Operand&& operand) {
  return coroutine_awaiter<Operand>(operand);
}

} // namespace detail

using detail::operator co_await;

template <class T>
struct awaitable_traits<
    T, std::enable_if_t<!detail::native_awaitable<T> &&
                        (detail::standard_awaitable<T> || detail::standard_awaitable<T&>)>> {
  template <detail::standard_awaitable Operand>
  static detail::standard_adapter<Operand> get_awaiter(Operand&& operand) {
    return detail::standard_adapter<Operand>(std::forward<Operand>(operand));
  }
};

} // namespace movenext
