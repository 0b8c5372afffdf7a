#pragma once

#include <movenext/continuation.hpp>
#include <movenext/detail/outcome.hpp>
#include <movenext/detail/thread_state.hpp>

#include <type_traits>

namespace movenext {

namespace detail {

struct stack_start;

// A cancellation counts as seen, so that it does not pass for an exception that has escaped.
MOVENEXT_COLD inline bare_outcome abandoned_outcome() noexcept {
  std::exception_ptr reason = *take_abandonment_reason();
  const holds kind = is_cancellation(reason) ? holds::observed_error : holds::error;
  return {bare_error(std::move(reason)).bits, kind};
}

template <class Awaiter, class T>
MOVENEXT_INLINE bool abandons(Awaiter& awaiter, outcome<T>& result) noexcept {
  if (MOVENEXT_LIKELY(!abandonment_reason)) return false;
  result.adopt(abandoned_outcome());
  awaiter.~Awaiter();
  return true;
}

} // namespace detail

// One call of `move_next`. It is on the stack, because once a continuation is handed over another
// thread may finish the function and free its machine.
struct turn_base {
  continuation resume;     // Calls `move_next` again.
  bool suspending = false; // The function is paused: its locals must outlive this call.
  bool again = false;      // The awaiter has called the continuation already.
  // Set while the outermost machine is still on the stack, and so has no `resume`.
  const detail::stack_start* on_stack = nullptr;
};

template <class T> struct turn : turn_base {
  // Takes the operand of `return`, initialised as the result of a plain function would be.
  MOVENEXT_INLINE void return_value(T value) {
    undo_return();
    result.set_value(static_cast<T&&>(value));
    if constexpr (has_destructor) has_returned = true;
  }

  // A destructor that throws can undo a `return`, and leave its value behind. That must go before
  // the next `return`, and before a pause.
  MOVENEXT_INLINE void undo_return() noexcept {
    if constexpr (has_destructor)
      if (MOVENEXT_UNLIKELY(detail::swap_in(has_returned, false))) result.clear();
  }

  // The first test after a pause. If the function is not to go on, as when its context is gone,
  // this ends the awaiter and stores the outcome. A plain `return` then destroys the locals.
  template <class Awaiter> MOVENEXT_INLINE bool abandons(Awaiter& awaiter) noexcept {
    return detail::abandons(awaiter, result);
  }

  static constexpr bool has_destructor = !std::is_trivially_destructible_v<detail::boxed<T>>;
  detail::outcome<T>& result;
  bool has_returned = false;
};
template <> struct turn<void> : turn_base {
  MOVENEXT_INLINE void undo_return() noexcept {}
  template <class Awaiter> MOVENEXT_INLINE bool abandons(Awaiter& awaiter) noexcept {
    return detail::abandons(awaiter, result);
  }

  detail::outcome<void>& result;
};

} // namespace movenext
