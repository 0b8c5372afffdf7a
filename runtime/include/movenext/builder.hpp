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

  static constexpr bool has_destructor = !std::is_trivially_destructible_v<detail::boxed<T>>;
  detail::outcome<T>& result;
  bool has_returned = false;
};
template <> struct turn<void> : turn_base {
  MOVENEXT_INLINE void undo_return() noexcept {}

  detail::outcome<void>& result;
};

namespace detail {

class registration_scope {
public:
  MOVENEXT_INLINE explicit registration_scope(registration& record) noexcept
      : outer_(detail::swap_in(this_thread.registering, &record)) {}
  registration_scope(const registration_scope&) = delete;
  registration_scope& operator=(const registration_scope&) = delete;
  MOVENEXT_INLINE ~registration_scope() { this_thread.registering = outer_; }

private:
  registration* outer_;
};

// Returns whether the awaiter has called `next` already.
template <class Awaiter>
MOVENEXT_INLINE bool hand_over(Awaiter& awaiter, continuation next, registration& record) {
  const registration_scope scope(record);
  awaiter.on_completed(next);
  return record.called;
}

template <class Awaiter>
MOVENEXT_COLD bool hand_over_with_locals(Awaiter& awaiter, continuation resume) {
  const continuation next = continuation_with_locals::wrap(resume);
  registration record{resume};
  rollback unwrap([&] {
    if (!record.called) continuation_with_locals::discard(next);
  });
  hand_over(awaiter, next, record);
  unwrap.dismiss();
  return record.called;
}

// An awaiter that can throw most likely puts the continuation in a container, which copies it with
// one load. That has to wait for two stores to leave the processor's buffer, but not for one.
MOVENEXT_INLINE continuation in_one_piece(continuation next) noexcept {
#if defined(__clang__) && defined(__x86_64__) && defined(__LP64__) && defined(__SSE2__)
  using word_pair __attribute__((vector_size(16))) = std::uintptr_t;
  word_pair words{reinterpret_cast<std::uintptr_t>(next.function()),
                  reinterpret_cast<std::uintptr_t>(next.argument())};
  asm("" : "+x"(words));
  std::memcpy(static_cast<void*>(&next), &words, sizeof next);
#endif
  return next;
}

template <class Awaiter>
using pauser = decltype(std::declval<Awaiter&>().template try_pause<false>(continuation{}));

// Gives an awaiter the function's continuation, after which the machine must not be touched.
// Returns true if the function is to go on at once. A task never calls the continuation there and
// then, and so needs no registration.
template <bool Inline = false, class Awaiter>
MOVENEXT_INLINE bool pause_on(Awaiter& awaiter, continuation resume) {
  if constexpr (is_valid<pauser, Awaiter>) {
    return !awaiter.template try_pause<Inline>(resume);
  } else {
    if (MOVENEXT_UNLIKELY(this_thread.locals)) return hand_over_with_locals(awaiter, resume);
    registration record{resume};
    return hand_over(
        awaiter, noexcept(awaiter.on_completed(resume)) ? resume : in_one_piece(resume), record);
  }
}

// If the awaiter throws, the function is still running. This is apart from the builder so that all
// machines share its instantiations.
template <bool Inline, class Awaiter>
MOVENEXT_INLINE void pause_or_go_on(Awaiter& awaiter, int& state, turn_base& turn) {
  rollback keep_running([&]() MOVENEXT_INLINE_LAMBDA {
    state = -1;
    awaiter.~Awaiter();
  });
  turn.again = pause_on<Inline>(awaiter, turn.resume);
  turn.suspending = true;
  keep_running.dismiss();
}

MOVENEXT_INLINE bool needs_care() noexcept {
  return reinterpret_cast<std::uintptr_t>(this_thread.locals) |
         reinterpret_cast<std::uintptr_t>(this_thread.registering);
}

// The rare ways into `resume`. It calls `function` again, with `is_prepared` set.
MOVENEXT_NOINLINE inline void resume_with_care(continuation::function_type function, void* frame) {
  const bool installed = detail::swap_in(this_thread.locals_installed, false);
  registration* record = this_thread.registering;
  if (record && record->resume.argument() == frame && record->resume.function() == function &&
      !record->called) {
    record->called = true;
    return;
  }
  ambient* resumer = installed ? nullptr : exchange_locals(nullptr);
  this_thread.is_prepared = needs_care();
  function(frame);
  install(resumer);
}

// The first test in the function behind a continuation.
MOVENEXT_INLINE bool is_unprepared() noexcept {
  return MOVENEXT_UNLIKELY(needs_care()) && !detail::swap_in(this_thread.is_prepared, false);
}

// The function behind the continuation of anything but a task's machine. `Frame::run` goes on until
// the function ends, or pauses without `again`.
template <class Frame> void resume(void* frame) {
  if (is_unprepared()) return resume_with_care(&resume<Frame>, frame);
  Frame::run(frame);
  install(nullptr);
}

// Resumes a function whose first pause was over at once.
MOVENEXT_COLD inline void go_on(continuation paused) {
  this_thread.locals_installed = this_thread.locals != nullptr;
  paused();
}

MOVENEXT_COLD inline bare_outcome missing_return() noexcept {
  return bare_error(
      make_error<std::logic_error>("an async function reached its end without returning a value"));
}

} // namespace detail

// The base of every builder, for a function whose `return` statements give a T. A builder adds
// `static R start(make)`, where `make()` returns the machine.
template <class T> struct basic_builder {
  using result_type = T;
  using turn_type = turn<T>;

  template <class Awaiter, class Machine>
  MOVENEXT_INLINE void await_on_completed(Awaiter& awaiter, Machine& machine, turn_type& turn) {
    turn.undo_return();
    detail::pause_or_go_on<false>(awaiter, machine.state, turn);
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

  MOVENEXT_INLINE void set_exception(std::exception_ptr&& error, turn_type& turn) noexcept {
    turn.result.set_error(detail::bare_error(std::move(error)));
  }
  void set_exception(const std::exception_ptr& error, turn_type& turn) noexcept {
    turn.result.set_error(error);
  }
};

} // namespace movenext
