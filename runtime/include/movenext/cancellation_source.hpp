#pragma once

#include <movenext/cancellation_token.hpp>
#include <movenext/port/counted_ptr.hpp>

#include <chrono>

namespace movenext {

// Requests cancellation of whatever holds its token. Copies share one state, and so do tokens: a
// link or a countdown goes on while any of them lives.
class cancellation_source {
public:
  template <class State = detail::source_state>
  cancellation_source() : state_(detail::make_counted<State>()) {}
  // There is no move, so no source is ever empty.
  cancellation_source(const cancellation_source&) = default;
  cancellation_source& operator=(const cancellation_source&) = default;

  // A source that is also cancelled when any of `tokens` is.
  template <class... Tokens> static cancellation_source linked(const Tokens&... tokens) {
    cancellation_source source;
    (state::follow(source.state_, detail::token_access::state(tokens)), ...);
    return source;
  }

  cancellation_token token() const noexcept { return detail::token_access::make(state_); }
  bool is_cancellation_requested() const noexcept { return state_->is_requested(); }

  // Runs every callback, newest first, then throws the first exception that one of them threw.
  void cancel() const { state::cancel(state_); }

  // Replaces any earlier countdown that has not run out. The context counts, if it keeps time.
  template <class Rep, class Period>
  void cancel_after(std::chrono::duration<Rep, Period> wait) const {
    if (wait <= wait.zero()) return cancel();
    state::cancel_after(state_, wait);
  }

private:
  using state = detail::source_state;

  detail::counted_ptr<state> state_;
};

} // namespace movenext
