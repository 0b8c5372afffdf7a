// A fused call of a function in a header. How the header was lowered is known only now: the call
// gives the callee's machine if it has a companion, and otherwise its task.
#pragma once

#include <movenext/gen/fused.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/task_builder.hpp>

#include <new>
#include <type_traits>

namespace movenext {
namespace detail {

// The machine of `return await started;`.
template <class T> struct task_relay : starts_on_the_stack<1> {
  using awaiter_type = awaiter_for<task<T>>;

  int state = -1;
  task_builder<T> builder;
  union {
    awaiter_type awaiter;
  };

  MOVENEXT_INLINE explicit task_relay(task<T> started) noexcept
      : awaiter{static_cast<task<T>&&>(started)} {}
  task_relay(const task_relay&) = delete;
  task_relay& operator=(const task_relay&) = delete;
  MOVENEXT_INLINE ~task_relay() {} // NOLINT(modernize-use-equals-default): the awaiter ends itself.

  MOVENEXT_INLINE void move_next(turn<T>& current) noexcept {
    MOVENEXT_TRY {
      if (state == 0) {
        if (current.abandons_or_throws(awaiter)) return;
      } else if (!awaiter.is_completed()) {
        state = 0;
        return builder.await_on_completed(awaiter, *this, current);
      }
      if (builder.forward_exception(awaiter, current)) return;
      if constexpr (std::is_void_v<T>)
        awaiter.get_result();
      else
        current.return_value(awaiter.get_result());
      builder.set_result(current);
    }
    MOVENEXT_CATCH_ALL { builder.set_exception(current_exception(), current); }
  }
};

template <class Made> struct machine_of : type_tag<Made> {};
template <class T> struct machine_of<task<T>> : type_tag<task_relay<T>> {};

template <class Awaiter> inline constexpr bool moves_with_caller = false;
template <class Machine, class T>
inline constexpr bool moves_with_caller<fused_awaiter<Machine, T>> = starts_on_stack<Machine>;

} // namespace detail

namespace gen {

template <class Made> using machine_for = typename detail::machine_of<std::remove_cv_t<Made>>::type;

// Whether a machine with these fused awaiters can start on the stack.
template <class... Awaiters>
using on_stack_with = std::bool_constant<(detail::moves_with_caller<Awaiters> && ...)>;

} // namespace gen
} // namespace movenext
