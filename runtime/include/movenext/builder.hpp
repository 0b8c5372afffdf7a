// What a machine sees of the runtime, whatever its function returns.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/detail/ambient.hpp>
#include <movenext/detail/outcome.hpp>

#include <cstdint>
#include <exception>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace movenext {

// Specialise with `using builder = ...;` to let async functions return your own type.
template <class Return, class Enable = void> struct builder_traits {};

template <class Return>
using builder_for = typename builder_traits<std::remove_cv_t<Return>>::builder;

namespace detail {
struct stack_start;
}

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
    // An earlier `return` may have been undone by a destructor that threw.
    if (MOVENEXT_UNLIKELY(has_returned)) result.clear();
    result.set_value(static_cast<T&&>(value));
    has_returned = true;
  }

  detail::outcome<T>& result;
  bool has_returned = false;
};
template <> struct turn<void> : turn_base {
  detail::outcome<void>& result;
};

namespace detail {

class registration_scope {
public:
  MOVENEXT_INLINE explicit registration_scope(registration& record) noexcept
      : outer_(std::exchange(this_thread.registering, &record)) {}
  registration_scope(const registration_scope&) = delete;
  registration_scope& operator=(const registration_scope&) = delete;
  MOVENEXT_INLINE ~registration_scope() { this_thread.registering = outer_; }

private:
  registration* outer_;
};

// Calls `hand_over(continuation)`, after which the machine must not be touched.
template <class HandOver> MOVENEXT_INLINE void suspend(turn_base& turn, HandOver hand_over) {
  continuation next = turn.resume;
  if (MOVENEXT_UNLIKELY(this_thread.locals)) next = continuation_with_locals::wrap(next);
  registration record{turn.resume};
  rollback unwrap([&]() MOVENEXT_INLINE_LAMBDA {
    if (!record.called) continuation_with_locals::discard(next);
  });
  {
    const registration_scope scope(record);
    hand_over(next);
  }
  unwrap.dismiss();
  turn.suspending = true;
  turn.again = record.called;
}

template <class Awaiter>
using pauser = decltype(std::declval<Awaiter&>().try_pause(continuation{}, false));

// Hands the turn's continuation to an awaiter. A task never calls it at once, and so needs no
// registration.
template <class Awaiter> MOVENEXT_INLINE void pause_on(Awaiter& awaiter, turn_base& turn) {
  if constexpr (is_valid<pauser, Awaiter>) {
    turn.again = !awaiter.try_pause(turn.resume, turn.on_stack != nullptr);
    turn.suspending = true;
  } else {
    suspend(turn, [&](continuation next) MOVENEXT_INLINE_LAMBDA { awaiter.on_completed(next); });
  }
}

// If the awaiter throws, the function is still running. This is apart from the builder so that all
// machines share its instantiations.
template <class Awaiter>
MOVENEXT_INLINE void pause_or_go_on(Awaiter& awaiter, int& state, turn_base& turn) {
  rollback keep_running([&]() MOVENEXT_INLINE_LAMBDA {
    state = -1;
    awaiter.~Awaiter();
  });
  pause_on(awaiter, turn);
  keep_running.dismiss();
}

MOVENEXT_INLINE bool needs_care() noexcept {
  return reinterpret_cast<std::uintptr_t>(this_thread.locals) |
         reinterpret_cast<std::uintptr_t>(this_thread.registering);
}

// The rare ways into `resume`. It calls `function` again, with `is_prepared` set.
__attribute__((noinline)) inline void resume_with_care(continuation::function_type function,
                                                       void* frame) {
  const bool installed = std::exchange(this_thread.locals_installed, false);
  registration* record = this_thread.registering;
  if (record && record->resume.argument() == frame && record->resume.function() == function &&
      !record->called) {
    record->called = true;
    return;
  }
  ambient* resumer = installed ? nullptr : std::exchange(this_thread.locals, nullptr);
  this_thread.is_prepared = needs_care();
  function(frame);
  install(resumer);
}

// The function behind a machine's continuation. `Frame::run` calls `move_next` until the machine
// ends, or pauses without `again`.
template <class Frame> void resume(void* frame) {
  if (MOVENEXT_UNLIKELY(needs_care()) && !std::exchange(this_thread.is_prepared, false))
    return resume_with_care(&resume<Frame>, frame);
  Frame::run(frame);
  install(nullptr);
}

} // namespace detail

// The base of every builder, for a function whose `return` statements give a T. A builder adds
// `static R start(make)`, where `make()` returns the machine.
template <class T> struct basic_builder {
  using result_type = T;
  using turn_type = turn<T>;

  template <class Awaiter, class Machine>
  MOVENEXT_INLINE void await_on_completed(Awaiter& awaiter, Machine& machine, turn_type& turn) {
    detail::pause_or_go_on(awaiter, machine.state, turn);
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
      turn.result.set_error(missing_return());
  }

  MOVENEXT_INLINE void set_exception(std::exception_ptr error, turn_type& turn) noexcept {
    turn.result.set_error(std::move(error));
  }

private:
  MOVENEXT_COLD static std::exception_ptr missing_return() {
    return std::make_exception_ptr(
        std::logic_error("an async function reached its end without returning a value"));
  }
};

} // namespace movenext
