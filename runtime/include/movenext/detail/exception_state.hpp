// Keeping one function's exceptions out of the sight of another that runs on its stack.
#pragma once

#include <movenext/detail/thread_state.hpp>
#include <movenext/port/system.hpp>

#include <utility>

namespace movenext::detail {

MOVENEXT_INLINE exception_state& thread_exceptions() noexcept {
  if (MOVENEXT_UNLIKELY(!this_thread.exceptions)) this_thread.exceptions = find_exception_state();
  return *this_thread.exceptions;
}

MOVENEXT_INLINE bool is_unwinding() noexcept { return thread_exceptions().uncaught > 0; }

// In its scope, `std::uncaught_exceptions()` and `std::current_exception()` start from nothing.
class hidden_exceptions {
public:
  hidden_exceptions() noexcept
      : state_(thread_exceptions()), caught_(std::exchange(state_.caught, nullptr)),
        uncaught_(std::exchange(state_.uncaught, 0)) {}
  hidden_exceptions(const hidden_exceptions&) = delete;
  hidden_exceptions& operator=(const hidden_exceptions&) = delete;
  ~hidden_exceptions() {
    state_.caught = caught_;
    state_.uncaught += uncaught_; // An exception of the scope's own may be leaving it.
  }

private:
  exception_state& state_;
  void* caught_;
  unsigned uncaught_;
};

} // namespace movenext::detail
