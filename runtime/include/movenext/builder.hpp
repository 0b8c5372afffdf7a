// What a machine sees of the runtime, whatever its function returns.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/detail/stack_start.hpp>
#include <movenext/gen/turn.hpp>
#include <movenext/port/error_ptr.hpp>

#include <stdexcept>
#include <type_traits>
#include <utility>

namespace movenext {

// Specialise with `using builder = ...;` to let async functions return your own type.
template <class Return, class Enable = void> struct builder_traits {};

template <class Return>
using builder_for = typename builder_traits<std::remove_cv_t<Return>>::builder;

namespace detail {

template <class = void> MOVENEXT_COLD bare_outcome missing_return() noexcept {
  return bare_error(
      make_error<std::logic_error>("an async function reached its end without returning a value"));
}

} // namespace detail

// The base of every builder, for a function whose `return` statements give a T. A builder adds
// `static R start(make)`, where `make()` returns the machine.
template <class T> struct basic_builder {
  using result_type = T;
  using turn_type = turn<T>;

  // The awaiter gets the continuation once `move_next` has returned, so it must be the machine's.
  template <class Operand, class Machine>
  MOVENEXT_INLINE void await_on_completed(awaiter_for<Operand>& awaiter, Machine&,
                                          turn_type& turn) {
    turn.undo_return();
    void* address = &awaiter;
    if constexpr (detail::starts_on_stack<Machine>)
      if (turn.on_stack) address = turn.on_stack->reserve(awaiter);
    turn.suspend(address, &detail::pause_on<awaiter_for<Operand>>);
  }

  // Makes the exception of an awaited task this function's own, without the cost of throwing it.
  template <class Awaiter>
  MOVENEXT_INLINE bool forward_exception(Awaiter& awaiter, turn_type& turn) {
    return awaiter.pass_error(turn.result);
  }

  MOVENEXT_INLINE void set_result(turn_type& turn) {
    if (turn.result.kind() != detail::holds::nothing) return;
    if constexpr (std::is_void_v<T>)
      turn.result.set_value();
    else
      turn.result.adopt(detail::missing_return());
  }

  MOVENEXT_INLINE void set_exception(detail::error_ptr&& error, turn_type& turn) noexcept {
    turn.result.set_error(detail::bare_error(std::move(error)));
  }
  void set_exception(const detail::error_ptr& error, turn_type& turn) noexcept {
    turn.result.set_error(error);
  }
};

} // namespace movenext
