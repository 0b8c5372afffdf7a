#pragma once

#include <movenext/continuation.hpp>
#include <movenext/detail/outcome.hpp>
#include <movenext/detail/thread_state.hpp>

#include <type_traits>

namespace movenext {

namespace detail {

struct stack_start;

// A cancellation counts as seen, so that it does not pass for an exception that has escaped.
MOVENEXT_COLD inline bare_outcome abandoned_outcome(const std::exception_ptr& reason) noexcept {
  const holds kind = is_cancellation(reason) ? holds::observed_error : holds::error;
  return {bare_error(std::exception_ptr(reason)).bits, kind};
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

template <class T> struct result_turn : turn_base {
  MOVENEXT_INLINE result_turn(turn_base base, detail::outcome<T>& into) noexcept
      : turn_base(base), result(into) {}

  // The first test after a pause. If the function is not to go on, as when its context is gone,
  // this ends the awaiter and stores the outcome. A plain `return` then destroys the locals.
  template <class Awaiter> MOVENEXT_INLINE bool abandons(Awaiter& awaiter) noexcept {
    if (MOVENEXT_LIKELY(!detail::abandonment_reason)) return false;
    result.adopt(detail::abandoned_outcome(*detail::take_abandonment_reason()));
    awaiter.~Awaiter();
    return true;
  }

  // The same for a member function whose object is gone: at its start, and after each await.
  template <class Watch, class... Awaiter>
  MOVENEXT_INLINE bool outlives(const Watch& owner, Awaiter&... awaiter) noexcept {
    if (MOVENEXT_LIKELY(!owner.is_gone())) return false;
    result.set_error(detail::abandoned_outcome(detail::cancellation_error()));
    (awaiter.~Awaiter(), ...);
    return true;
  }

  detail::outcome<T>& result;
};

template <class T> struct turn : result_turn<T> {
  MOVENEXT_INLINE turn(turn_base base, detail::outcome<T>& into) noexcept
      : result_turn<T>(base, into) {}

  // Takes the operand of `return`, initialised as the result of a plain function would be.
  MOVENEXT_INLINE void return_value(T value) {
    undo_return();
    this->result.set_value(static_cast<T&&>(value));
    if constexpr (has_destructor) has_returned = true;
  }

  // A destructor that throws can undo a `return`, and leave its value behind. That must go before
  // the next `return`, and before a pause.
  MOVENEXT_INLINE void undo_return() noexcept {
    if constexpr (has_destructor)
      if (MOVENEXT_UNLIKELY(detail::swap_in(has_returned, false))) this->result.clear();
  }

  static constexpr bool has_destructor = !std::is_trivially_destructible_v<detail::boxed<T>>;
  bool has_returned = false;
};
template <> struct turn<void> : result_turn<void> {
  MOVENEXT_INLINE turn(turn_base base, detail::outcome<void>& into) noexcept
      : result_turn(base, into) {}

  MOVENEXT_INLINE void undo_return() noexcept {}
};

} // namespace movenext
