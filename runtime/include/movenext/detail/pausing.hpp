// Handing a function's continuation to an awaiter. From then on another thread may finish the
// function and free its machine.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/detail/resuming.hpp>
#include <movenext/port/copying.hpp>

#include <cstdint>
#include <utility>

namespace movenext::detail {

template <class Awaiter> void call_on_completed(void* awaiter, continuation next) {
  static_cast<Awaiter*>(awaiter)->on_completed(next);
}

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

MOVENEXT_COLD inline bool hand_over_with_locals(void* awaiter, continuation resume,
                                                void (*on_completed)(void*, continuation)) {
  const continuation next = continuation_with_locals::wrap(resume);
  registration record{resume};
  rollback unwrap([&] {
    if (!record.called) continuation_with_locals::discard(next);
  });
  const registration_scope scope(record);
  on_completed(awaiter, next);
  unwrap.dismiss();
  return record.called;
}

template <class Awaiter>
using pauser = decltype(std::declval<Awaiter&>().try_pause(continuation{}));

// Returns true if the function is to go on at once. A task never calls the continuation there and
// then, and so needs no registration.
template <class Awaiter> MOVENEXT_INLINE bool hand_over(Awaiter& awaiter, continuation resume) {
  if constexpr (is_valid<pauser, Awaiter>) {
    return !awaiter.try_pause(resume);
  } else {
    if (MOVENEXT_UNLIKELY(this_thread.locals))
      return hand_over_with_locals(&awaiter, resume, &call_on_completed<Awaiter>);
    registration record{resume};
    const registration_scope scope(record);
    awaiter.on_completed(noexcept(awaiter.on_completed(resume)) ? resume : in_one_piece(resume));
    return record.called;
  }
}

// The scope of a loop that calls a machine again whenever its awaiter has called the continuation
// at once. In the machine's own function such a loop would cost every turn its registers.
class repetition {
public:
  explicit repetition(void* frame) noexcept : record_{{nullptr, frame}}, scope_(record_) {}

  // The machine's next call is then prepared.
  bool is_asked_for() noexcept { return swap_in(record_.called, false); }

  // The record of the loop that has called this machine, if one has.
  static registration* around(void* frame) noexcept {
    registration* const record = this_thread.registering;
    return record && !record->resume && record->resume.argument() == frame ? record : nullptr;
  }

  // For a turn that is over, if more code is to run before it returns.
  static void leave(void* frame) noexcept {
    if (registration* const loop = around(frame)) loop->resume = {};
  }

private:
  registration record_;
  registration_scope scope_;
};

// With an error, the function is to throw that at its await.
template <class = void>
MOVENEXT_NOINLINE void go_on(continuation resume, void* error = nullptr) noexcept {
  prepare({{error, error ? holds::error : holds::nothing}, true});
  if (registration* const loop = repetition::around(resume.argument())) {
    loop->called = true;
    return;
  }
  repetition loop(resume.argument());
  do resume();
  while (loop.is_asked_for());
}

// The last act of a turn that pauses.
using pause_function = void (*)(void* awaiter, continuation resume) noexcept;

template <class Awaiter> MOVENEXT_INLINE void pause(void* awaiter, continuation resume) noexcept {
  void* error = nullptr;
  MOVENEXT_TRY {
    if (MOVENEXT_LIKELY(!hand_over(*static_cast<Awaiter*>(awaiter), resume)))
      return install(nullptr);
  }
  MOVENEXT_CATCH_ALL { error = caught_error().bits; }
  go_on(resume, error);
}

// Any awaiter, so that the rare ways to pause are compiled once.
struct any_awaiter {
  void* awaiter;
  void (*hand_to)(void* awaiter, continuation next);

  void on_completed(continuation next) const { hand_to(awaiter, next); }
};

template <class = void>
MOVENEXT_COLD void pause_any(void* awaiter, continuation resume,
                             void (*hand_to)(void*, continuation)) noexcept {
  any_awaiter erased{awaiter, hand_to};
  pause<any_awaiter>(&erased, resume);
}

template <class Awaiter>
MOVENEXT_NOINLINE void pause_slowly(void* awaiter, continuation resume) noexcept {
  pause<Awaiter>(awaiter, resume);
}
template <class Awaiter>
using claimer = decltype(std::declval<Awaiter&>().try_claim(continuation{}));

template <class Awaiter> inline void pause_on(void* address, continuation resume) noexcept {
  auto& awaiter = *static_cast<Awaiter*>(address);
  if constexpr (is_valid<claimer, Awaiter>) {
    if (MOVENEXT_UNLIKELY(this_thread.locals || !awaiter.try_claim(resume)))
      pause_slowly<Awaiter>(address, resume);
  } else {
    if constexpr (!is_valid<pauser, Awaiter>)
      if (MOVENEXT_UNLIKELY(this_thread.locals))
        return pause_any(address, resume, &call_on_completed<Awaiter>);
    pause<Awaiter>(address, resume);
  }
}

inline void pause_not(void*, continuation resume) noexcept { go_on(resume); }

} // namespace movenext::detail
