// Compiler switches, kept out of every other header.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <utility>

#define MOVENEXT_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define MOVENEXT_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#if defined(__OPTIMIZE__)
#define MOVENEXT_INLINE_LAMBDA __attribute__((always_inline))
#else
#define MOVENEXT_INLINE_LAMBDA
#endif
// A call left in a cold path would take the address of a machine, and so keep it out of registers.
#define MOVENEXT_INLINE MOVENEXT_INLINE_LAMBDA inline
#define MOVENEXT_COLD __attribute__((noinline, cold))

// Marks state, and exception types, that every shared library in a process must agree on, even
// under -fvisibility=hidden.
#define MOVENEXT_SHARED __attribute__((visibility("default")))

#if defined(__cpp_exceptions)
#define MOVENEXT_TRY try
#define MOVENEXT_CATCH_ALL catch (...)
#else
#define MOVENEXT_TRY if (true)
#define MOVENEXT_CATCH_ALL else
#endif

// GCC's optimiser loses track of which member of a tagged union is alive, and warns of the others.
#if defined(__GNUC__) && !defined(__clang__)
#define MOVENEXT_BEGIN_TAGGED_UNION                                                                \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wmaybe-uninitialized\"")
#define MOVENEXT_END_TAGGED_UNION _Pragma("GCC diagnostic pop")
#else
#define MOVENEXT_BEGIN_TAGGED_UNION
#define MOVENEXT_END_TAGGED_UNION
#endif

// See closing_brace.inc.
#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ == 12
#define MOVENEXT_HIDE_CLOSING_BRACE
#endif

#if defined(__SANITIZE_ADDRESS__)
#define MOVENEXT_ADDRESS_SANITIZER 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define MOVENEXT_ADDRESS_SANITIZER 1
#endif
#endif

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#endif

namespace movenext::detail {

// Whether the process has never had a second thread, so that a load and a store can stand for an
// atomic exchange. Starting a thread orders them before all that it does.
MOVENEXT_INLINE bool is_only_thread() noexcept {
#if __has_include(<sys/single_threaded.h>)
  return __libc_single_threaded != 0;
#else
  return false;
#endif
}

// Throws an Error, or prints it and aborts in a build without exceptions.
template <class Error, class... Arguments>
[[noreturn]] MOVENEXT_COLD void fail(Arguments... arguments) {
#if defined(__cpp_exceptions)
  throw Error(arguments...);
#else
  std::fprintf(stderr, "movenext: %s\n", Error(arguments...).what());
  std::abort();
#endif
}

// Calls `undo` when its scope is left before `dismiss()`, which is to say by an exception.
template <class Undo> class rollback {
public:
  explicit rollback(Undo undo) noexcept : undo_(std::move(undo)) {}
  rollback(const rollback&) = delete;
  rollback& operator=(const rollback&) = delete;
  MOVENEXT_INLINE ~rollback() {
    if (armed_) undo_();
  }
  void dismiss() noexcept { armed_ = false; }

private:
  Undo undo_;
  bool armed_ = true;
};

} // namespace movenext::detail
