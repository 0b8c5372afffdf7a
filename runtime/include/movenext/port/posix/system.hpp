// The services of a POSIX system.
#pragma once

#include <movenext/port/config.hpp>

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <ctime>

#include <pthread.h>
#include <sched.h>

#if defined(__linux__)
#include <sys/prctl.h>
#endif

// <signal.h>, <unistd.h> and <sys/mman.h> would take names such as `pause`, `link` and `MAP_TYPE`
// from every user. So where the numbers are known, the little that is needed is declared here.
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
MOVENEXT_SHARED int get_nprocs() noexcept;
MOVENEXT_SHARED int getpagesize() noexcept;
MOVENEXT_SHARED int madvise(void*, std::size_t, int) noexcept;
MOVENEXT_SHARED long syscall(long, ...) noexcept;
}
// NOLINTEND(readability-redundant-declaration)
inline constexpr int replace_signal_mask = 2, pages_not_needed = 4;
#if defined(__x86_64__)
inline long call_membarrier(int command) noexcept { return syscall(324, command, 0, 0); }
#else
inline long call_membarrier(int command) noexcept { return syscall(283, command, 0, 0); }
#endif
inline constexpr int fault_signals[] = {4, 5, 7, 8, 11, 31}; // As in the other branch.
inline bool is_surely_main_thread() noexcept { return gettid() == getpid(); }
inline long online_cores() noexcept { return get_nprocs(); }
} // namespace movenext::detail
#else
#include <csignal>
#include <sys/mman.h>
#include <unistd.h>
#if defined(__linux__)
#include <sys/syscall.h>
#endif
namespace movenext::detail {
inline constexpr int replace_signal_mask = SIG_SETMASK, pages_not_needed = MADV_DONTNEED;
#if defined(SYS_membarrier)
inline long call_membarrier(int command) noexcept { return syscall(SYS_membarrier, command, 0, 0); }
#else
inline long call_membarrier(int) noexcept { return -1; }
#endif
inline constexpr int fault_signals[] = {SIGILL, SIGTRAP, SIGBUS, SIGFPE, SIGSEGV, SIGSYS};
inline bool is_surely_main_thread() noexcept { return is_only_thread(); }
inline long online_cores() noexcept { return sysconf(_SC_NPROCESSORS_ONLN); }
} // namespace movenext::detail
#endif

// NOLINTBEGIN(bugprone-reserved-identifier,readability-*,cert-dcl*)
#if defined(__ELF__)
extern "C" MOVENEXT_SHARED __attribute__((weak)) void __asan_init();
#endif
// NOLINTEND(bugprone-reserved-identifier,readability-*,cert-dcl*)

namespace movenext::detail {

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
  // Zero if it is unknown.
  int count() const noexcept { return is_known_ ? CPU_COUNT(&cores_) : 0; }

private:
  cpu_set_t cores_{};
  bool is_known_ = false;
#else
  void capture() noexcept {}
  void apply() const noexcept {}
  int count() const noexcept { return 0; }
#endif
};

// Less than a second. A signal does not cut it short.
inline void sleep_nanoseconds(long count) noexcept {
  for (timespec rest{0, count}; nanosleep(&rest, &rest) != 0 && errno == EINTR;) {
  }
}

// One half of a fence between a thread that passes it often and one that seldom does. The frequent
// side need only keep the compiler from reordering, since `pass` has the system put a full fence
// into every thread of the process.
class process_barrier {
public:
  // Returns whether there is one. The first call takes milliseconds if the process has threads.
  static bool enable() noexcept { return command(register_private_expedited); }

  // A process that has forbidden itself the call since waits until any store is long visible.
  static void pass() noexcept {
    if (!command(private_expedited) && !(enable() && command(private_expedited)))
      sleep_nanoseconds(10'000'000);
  }

private:
  static constexpr int private_expedited = 8, register_private_expedited = 16;

  static bool command(int number) noexcept { return call_membarrier(number) == 0; }
};

// Tells the processor that the thread is waiting in a loop.
MOVENEXT_INLINE void relax_processor() noexcept {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#else
  asm volatile("");
#endif
}

// Lets the system have the memory until it is next written. `address` is a multiple of `size`.
inline void discard_pages(void* address, std::size_t size) noexcept {
  if (size % static_cast<std::size_t>(getpagesize()) == 0) madvise(address, size, pages_not_needed);
}

inline void call_around_fork(void (*before)(), void (*in_parent)(), void (*in_child)()) noexcept {
  pthread_atfork(before, in_parent, in_child);
}

// By default every sleep may be 50 microseconds late.
inline void ask_for_punctual_sleep() noexcept {
#if defined(__linux__)
  prctl(PR_SET_TIMERSLACK, 1UL);
#endif
}

} // namespace movenext::detail
