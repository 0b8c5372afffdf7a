// Handing a function's continuation to an awaiter, and what comes first when that is called.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/detail/ambient.hpp>
#include <movenext/port/copying.hpp>

#include <cstdint>
#include <utility>

namespace movenext::detail {

class registration_scope {
public:
  MOVENEXT_INLINE explicit registration_scope(registration& record) noexcept
      : outer_(swap_in(this_thread.registering, &record)) {}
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

// As `pause_on`, but if the awaiter throws, the function is still running. This is apart from the
// builder so that all machines share its instantiations.
template <bool Inline, class Awaiter>
MOVENEXT_INLINE bool pause_or_go_on(Awaiter& awaiter, int& state, continuation resume) {
  rollback keep_running([&]() MOVENEXT_INLINE_LAMBDA {
    state = -1;
    awaiter.~Awaiter();
  });
  const bool again = pause_on<Inline>(awaiter, resume);
  keep_running.dismiss();
  return again;
}

MOVENEXT_INLINE bool needs_care() noexcept {
  return reinterpret_cast<std::uintptr_t>(this_thread.locals) |
         reinterpret_cast<std::uintptr_t>(this_thread.registering);
}

// The rare ways into `resume`. It calls `function` again, with `is_prepared` set.
MOVENEXT_NOINLINE inline void resume_with_care(continuation::function_type function, void* frame) {
  const bool installed = swap_in(this_thread.locals_installed, false);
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
  return MOVENEXT_UNLIKELY(needs_care()) && !swap_in(this_thread.is_prepared, false);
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

} // namespace movenext::detail
