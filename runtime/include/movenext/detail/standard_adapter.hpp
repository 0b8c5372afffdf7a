// Lets an async function await a standard awaitable.
#pragma once

#include <movenext/detail/pooled.hpp>
#include <movenext/detail/task_frame.hpp>
#include <movenext/detail/waiter.hpp>

#include <coroutine>
#include <cstddef>
#include <exception>
#include <type_traits>
#include <utility>

// From inside a template, only argument-dependent lookup finds an operator that is declared later.
// These stand in for an operand, so that it looks in the global namespace too. The second suits an
// operator that is a template, or that takes a type which the operand converts to.
template <class Operand> struct movenext_operand_reference {
  operator Operand&&() const noexcept { return static_cast<Operand&&>(operand); }
  Operand&& operand;
};
template <class Class> struct movenext_operand_copy : Class {};

namespace movenext::detail {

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
concept direct_awaitable = has_member_co_await<T> || has_free_co_await<T> || standard_awaiter<T>;

template <class T>
concept has_global_co_await = has_free_co_await<movenext_operand_reference<T>>;
template <class T>
concept copy_has_global_co_await =
    std::is_class_v<plain_t<T>> && std::is_constructible_v<plain_t<T>, T> &&
    !std::is_final_v<plain_t<T>> && has_free_co_await<movenext_operand_copy<plain_t<T>>>;

template <class T>
concept standard_awaitable =
    direct_awaitable<T> || has_global_co_await<T> || copy_has_global_co_await<T>;

// What is handed to `operator co_await`.
template <class T> decltype(auto) presented(T&& operand) {
  if constexpr (direct_awaitable<T>)
    return std::forward<T>(operand);
  else if constexpr (has_global_co_await<T>)
    return movenext_operand_reference<T>{std::forward<T>(operand)};
  else
    return movenext_operand_copy<plain_t<T>>{std::forward<T>(operand)};
}

template <class T> decltype(auto) standard_awaiter_of(T&& operand) {
  if constexpr (has_member_co_await<T>)
    return std::forward<T>(operand).operator co_await();
  else if constexpr (has_free_co_await<T>)
    return operator co_await(std::forward<T>(operand));
  else
    return static_cast<T&>(operand);
}

// A coroutine that exists only to have a handle: resuming it wakes a waiter, and ends it. Whoever
// holds the handle may also destroy it, and the waiter is then abandoned.
struct waker {
  struct promise_type {
    explicit promise_type(waiter& target) noexcept : woken(&target) {}
    promise_type(const promise_type&) = delete;
    promise_type& operator=(const promise_type&) = delete;
    ~promise_type() {
      if (woken) abandon_in(woken->context, woken->resume);
    }

    struct final_awaiter : std::suspend_always {
      void await_suspend(std::coroutine_handle<promise_type> self) const noexcept {
        const waiter& target = *std::exchange(self.promise().woken, nullptr);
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

    waiter* woken;
  };

  std::coroutine_handle<promise_type> handle;
};

inline waker make_waker(waiter&) { co_return; }

template <class Operand> class standard_adapter {
public:
  explicit standard_adapter(Operand&& operand)
      : presented_(detail::presented(std::forward<Operand>(operand))),
        awaiter_(detail::standard_awaiter_of(static_cast<presented_type&&>(presented_))) {}

  bool is_completed() { return static_cast<bool>(awaiter_.await_ready()); }

  void on_completed(continuation next) {
    node_ = {next, this_thread.context};
    const auto handle = make_waker(node_).handle;
    std::coroutine_handle<> successor = handle;
    rollback unused([&] {
      handle.promise().woken = nullptr;
      handle.destroy();
    });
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
  using presented_type = decltype(detail::presented(std::declval<Operand>()));

  presented_type presented_;
  decltype(detail::standard_awaiter_of(std::declval<presented_type>())) awaiter_;
  waiter node_{};
};

} // namespace movenext::detail
