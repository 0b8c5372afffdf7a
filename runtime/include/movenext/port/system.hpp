// What the runtime asks of the operating system and the C++ ABI, beyond the standard library.
#pragma once

#include <movenext/port/config.hpp>

#include <cstddef>
#include <cstdint>

#include <pthread.h>
#include <sched.h>

#if defined(__linux__)
#include <sys/prctl.h>
#endif

// <signal.h> and <unistd.h> would take names such as `pause`, `link` and `sync` from every user. So
// where the numbers are known, the little that is needed is declared here.
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 30 && (defined(__x86_64__) || defined(__aarch64__))
#include <sys/select.h>
namespace movenext::detail {
// NOLINTBEGIN(readability-redundant-declaration)
extern "C" {
MOVENEXT_SHARED int pthread_sigmask(int, const sigset_t*, sigset_t*) noexcept;
MOVENEXT_SHARED int sigfillset(sigset_t*) noexcept;
MOVENEXT_SHARED int sigdelset(sigset_t*, int) noexcept;
MOVENEXT_SHARED pid_t getpid() noexcept;
MOVENEXT_SHARED pid_t gettid() noexcept;
}
// NOLINTEND(readability-redundant-declaration)
inline constexpr int replace_signal_mask = 2;
inline constexpr int fault_signals[] = {4, 5, 7, 8, 11, 31}; // As in the other branch.
inline bool is_surely_main_thread() noexcept { return gettid() == getpid(); }
} // namespace movenext::detail
#else
#include <csignal>
#include <unistd.h>
namespace movenext::detail {
inline constexpr int replace_signal_mask = SIG_SETMASK;
inline constexpr int fault_signals[] = {SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV, SIGSYS};
inline bool is_surely_main_thread() noexcept { return is_only_thread(); }
} // namespace movenext::detail
#endif

// NOLINTBEGIN(bugprone-reserved-identifier,readability-*,cert-dcl*)
namespace __cxxabiv1 {
struct __cxa_eh_globals;
extern "C" MOVENEXT_SHARED __cxa_eh_globals* __cxa_get_globals() noexcept;
} // namespace __cxxabiv1

#if defined(__ELF__)
extern "C" MOVENEXT_SHARED __attribute__((weak)) void __asan_init();
#endif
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

// Whether any part of the program was built with it.
inline bool has_address_sanitizer() noexcept {
#if defined(MOVENEXT_ADDRESS_SANITIZER)
  return true;
#elif defined(__ELF__)
  return &__asan_init != nullptr;
#else
  return false;
#endif
}

// Leaves both as they are if the calling thread's stack is unknown.
inline void find_stack([[maybe_unused]] std::uintptr_t& bottom,
                       [[maybe_unused]] std::uintptr_t& top) noexcept {
#if defined(__linux__)
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  void* address = nullptr;
  std::size_t size = 0;
  if (pthread_attr_getstack(&attributes, &address, &size) == 0) {
    bottom = reinterpret_cast<std::uintptr_t>(address);
    top = bottom + size;
  }
  pthread_attr_destroy(&attributes);
#endif
}

class signal_mask {
public:
  // Blocks all but those of a thread's own faults, whose handlers must still run.
  static signal_mask all() noexcept {
    signal_mask mask;
    sigfillset(&mask.blocked_);
    for (const int number : fault_signals) sigdelset(&mask.blocked_, number);
    return mask;
  }

  // Returns the mask that the calling thread had.
  signal_mask apply() const noexcept {
    signal_mask before;
    pthread_sigmask(replace_signal_mask, &blocked_, &before.blocked_);
    return before;
  }

private:
  sigset_t blocked_{};
};

// The cores that a thread may run on.
class affinity {
public:
#if defined(__linux__)
  // Those of the main thread.
  void capture() noexcept { is_known_ = sched_getaffinity(getpid(), sizeof cores_, &cores_) == 0; }
  void apply() const noexcept {
    if (is_known_) sched_setaffinity(0, sizeof cores_, &cores_);
  }

private:
  cpu_set_t cores_{};
  bool is_known_ = false;
#else
  void capture() noexcept {}
  void apply() const noexcept {}
#endif
};

// By default every sleep may be 50 microseconds late.
inline void ask_for_punctual_sleep() noexcept {
#if defined(__linux__)
  prctl(PR_SET_TIMERSLACK, 1UL);
#endif
}

} // namespace movenext::detail
