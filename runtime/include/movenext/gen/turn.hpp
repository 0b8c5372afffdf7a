#pragma once

#include <movenext/continuation.hpp>
#include <movenext/detail/outcome.hpp>
#include <movenext/detail/pausing.hpp>

#include <type_traits>

namespace movenext {

namespace detail {
struct stack_start;

// Were it marked cold, GCC would take some hot loops for cold too.
template <class Awaiter> MOVENEXT_NOINLINE void end_rarely(Awaiter& ended) noexcept {
  ended.~Awaiter();
}

// Every await has a path that ends it early. So that is one call, and not a copy of a destructor.
template <class Awaiter> MOVENEXT_INLINE void end_early(Awaiter& ended) noexcept {
  if constexpr (!std::is_trivially_destructible_v<Awaiter>) detail::end_rarely(ended);
}
} // namespace detail

// One call of `move_next`: what its caller tells it, and what it answers. The caller then pauses
// the machine, so a function has that code once, however many awaits it has.
struct turn_base {
  continuation resume; // Calls `move_next` again. Empty while the machine is on the stack.
  detail::interruption interruption{};
  detail::stack_start* on_stack = nullptr; // Set while the outermost machine is.

  bool suspending = false; // The function pauses: its locals must outlive this call.
  // Unset without it, so that with one type of awaiter GCC knows the function in time to inline it.
  void* awaiter;
  detail::pause_function pause;

  // For a fused callee. GCC would keep both turns in memory for a copy of a whole member.
  MOVENEXT_INLINE void take_over(turn_base& caller) noexcept {
    resume = {caller.resume.function(), caller.resume.argument()};
    interruption.bits = caller.interruption.bits;
    interruption.kind = detail::swap_in(caller.interruption.kind, detail::holds::nothing);
    on_stack = caller.on_stack;
  }

  MOVENEXT_INLINE detail::interruption take_interruption() noexcept {
    return {interruption.bits, detail::swap_in(interruption.kind, detail::holds::nothing)};
  }

  // Inside a `try`, throws a task's exception from the function's own stack frame. From inside
  // `get_result` it would take two thirds longer, for the frames and the clean-up in between.
  template <class Awaiter> MOVENEXT_INLINE static void throw_if_failed(Awaiter& awaiter) {
    detail::kept_outcome<void> failure;
    if (MOVENEXT_UNLIKELY(awaiter.pass_error(failure.value)))
      detail::rethrow(detail::adopt_error(failure.value.release().bits));
  }

  MOVENEXT_INLINE void suspend(void* on, detail::pause_function how) noexcept {
    suspending = true;
    awaiter = on;
    pause = how;
  }
};

template <class T> struct result_turn : turn_base {
  MOVENEXT_INLINE explicit result_turn(detail::outcome<T>& into) noexcept : result(into) {}

  // The first test after a pause. If the function is not to go on, as when its context is gone,
  // this ends the awaiter and stores the outcome. A plain `return` then destroys the locals.
  template <class Awaiter> MOVENEXT_INLINE bool abandons(Awaiter& ended) noexcept {
    if (MOVENEXT_LIKELY(interruption.kind == detail::holds::nothing)) return false;
    result.adopt(interruption);
    detail::end_early(ended);
    return true;
  }

  // The same where a handler or a destructor could tell that from an exception of `on_completed`.
  template <class Awaiter> MOVENEXT_INLINE bool abandons_or_throws(Awaiter& ended) {
    if (MOVENEXT_LIKELY(interruption.kind == detail::holds::nothing)) return false;
    const bool is_thrown = detail::prepared.is_thrown;
    ended.~Awaiter();
    if (is_thrown) detail::throw_and_drop(interruption.bits);
    result.adopt(interruption);
    return true;
  }

  // The same for a member function whose object is gone: at its start, and after each await.
  template <class Watch, class... Awaiter>
  MOVENEXT_INLINE bool outlives(Watch& owner, Awaiter&... ended) noexcept {
    if (MOVENEXT_LIKELY(!owner.is_gone())) return false;
    owner.abandon();
    result.set_error(detail::abandonment_by(detail::cancellation_error()));
    (ended.~Awaiter(), ...);
    return true;
  }

  detail::outcome<T>& result;
};

template <class T> struct turn : result_turn<T> {
  MOVENEXT_INLINE explicit turn(detail::outcome<T>& into) noexcept : result_turn<T>(into) {}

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
  MOVENEXT_INLINE explicit turn(detail::outcome<void>& into) noexcept : result_turn(into) {}

  MOVENEXT_INLINE void undo_return() noexcept {}
};

} // namespace movenext
