// Keeping one function's exceptions out of the sight of another that runs on its stack.
#pragma once

#include <movenext/detail/thread_state.hpp>
#include <movenext/port/state.hpp>

#include <exception>

#if defined(MOVENEXT_GNU)

// NOLINTBEGIN(bugprone-reserved-identifier,readability-*,cert-dcl*)
namespace __cxxabiv1 {
struct __cxa_eh_globals;
extern "C" MOVENEXT_SHARED __cxa_eh_globals* __cxa_get_globals() noexcept;
} // namespace __cxxabiv1
// NOLINTEND(bugprone-reserved-identifier,readability-*,cert-dcl*)

namespace movenext::detail {

// The exceptions that a thread is handling and throwing, as the Itanium C++ ABI lays them out.
struct exception_state {
  void* caught;
  unsigned uncaught;
};

inline exception_state* find_exception_state() noexcept {
  return reinterpret_cast<exception_state*>(__cxxabiv1::__cxa_get_globals());
}

MOVENEXT_INLINE exception_state& thread_exceptions() noexcept {
#if defined(_WIN32) // MinGW frees it before the thread's last destructors run.
  return *find_exception_state();
#else
  if (MOVENEXT_UNLIKELY(!this_thread.exceptions)) this_thread.exceptions = find_exception_state();
  return *this_thread.exceptions;
#endif
}

MOVENEXT_INLINE bool is_unwinding() noexcept { return thread_exceptions().uncaught > 0; }

// In its scope, `std::uncaught_exceptions()` and `std::current_exception()` start from nothing.
class hidden_exceptions {
public:
  hidden_exceptions() noexcept
      : state_(thread_exceptions()), caught_(swap_in(state_.caught, nullptr)),
        uncaught_(swap_in(state_.uncaught, 0U)) {}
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

#else

namespace movenext::detail {

inline namespace process_wide {
MOVENEXT_PER_THREAD(int, hidden_uncaught, 0);
}

inline bool is_unwinding() noexcept { return std::uncaught_exceptions() > hidden_uncaught; }

// Standard C++ can hide them only from `is_unwinding`.
class hidden_exceptions {
  scoped_value<int> hidden_{hidden_uncaught, std::uncaught_exceptions()};
};

} // namespace movenext::detail

#endif
