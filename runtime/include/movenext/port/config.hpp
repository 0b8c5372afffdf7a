// The macros and primitives that the whole runtime shares, and whose form depends on the compiler
// or its flags: inlining, visibility, exceptions and the stack pointer.
#pragma once

#include <movenext/port/target.hpp>

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <utility>

// GNU extensions are used only in port/, and only under this macro. Each has a standard form for
// other compilers, such as MSVC, which -DMOVENEXT_NO_EXTENSIONS chooses with any.
#if defined(__GNUC__) && !defined(MOVENEXT_NO_EXTENSIONS)
#define MOVENEXT_GNU 1
#endif

// A header that only declares an [[async]] function is not lowered, and no compiler can be told to
// ignore just that attribute.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunknown-attributes"
#elif defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wattributes"
#elif defined(_MSC_VER)
#pragma warning(disable : 5030)
#endif

#if defined(MOVENEXT_GNU)
#define MOVENEXT_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), 1)
#define MOVENEXT_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), 0)
#define MOVENEXT_UNREACHABLE() __builtin_unreachable()
#define MOVENEXT_ADDRESS_OF(object) __builtin_addressof(object)
// As default arguments, these give the place of the call.
#define MOVENEXT_CALLER_FILE __builtin_FILE()
#define MOVENEXT_CALLER_LINE __builtin_LINE()
#define MOVENEXT_NOINLINE __attribute__((noinline))
#define MOVENEXT_COLD __attribute__((noinline, cold))
#define MOVENEXT_RETURNS_NONNULL __attribute__((returns_nonnull))
#define MOVENEXT_MAY_RACE __attribute__((no_sanitize_thread))
#else
#include <memory>
#define MOVENEXT_LIKELY(condition) static_cast<bool>(condition)
#define MOVENEXT_UNLIKELY(condition) static_cast<bool>(condition)
#define MOVENEXT_UNREACHABLE() ::std::abort()
#define MOVENEXT_ADDRESS_OF(object) ::std::addressof(object)
#define MOVENEXT_CALLER_FILE ""
#define MOVENEXT_CALLER_LINE 0
#if defined(_MSC_VER)
#define MOVENEXT_NOINLINE __declspec(noinline)
#else
#define MOVENEXT_NOINLINE
#endif
#define MOVENEXT_COLD MOVENEXT_NOINLINE
#define MOVENEXT_RETURNS_NONNULL
#define MOVENEXT_MAY_RACE
#endif

#if defined(MOVENEXT_GNU) && defined(__OPTIMIZE__)
#define MOVENEXT_INLINE_LAMBDA __attribute__((always_inline))
#else
#define MOVENEXT_INLINE_LAMBDA
#endif
// A call left in a cold path would take the address of a machine, and so keep it out of registers.
#define MOVENEXT_INLINE MOVENEXT_INLINE_LAMBDA inline

// Its callers assume nothing of its body.
#if defined(MOVENEXT_GNU) && !defined(__clang__) && __GNUC__ >= 8
#define MOVENEXT_OPAQUE __attribute__((noipa))
#else
#define MOVENEXT_OPAQUE MOVENEXT_NOINLINE
#endif

// Clang sees for itself that a call is the last act only if no local's address has been taken.
#if defined(MOVENEXT_GNU) && defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#if __has_cpp_attribute(clang::musttail)
#define MOVENEXT_TAIL_CALL [[clang::musttail]]
#endif
#endif
#if !defined(MOVENEXT_TAIL_CALL)
#define MOVENEXT_TAIL_CALL
#endif

// gdb reads a local class only if the function around it has an instruction somewhere. This marks
// a function that is compiled for that reason alone.
#if defined(MOVENEXT_GNU) && defined(__OPTIMIZE__)
#define MOVENEXT_KEPT_FOR_GDB __attribute__((used))
#else
#define MOVENEXT_KEPT_FOR_GDB
#endif

// Marks types, and functions with statics, that every shared library in a process must agree on,
// even under -fvisibility=hidden. Variables are defined through state.hpp.
#if defined(MOVENEXT_GNU) && !defined(_WIN32)
#define MOVENEXT_SHARED __attribute__((visibility("default")))
#else
#define MOVENEXT_SHARED
#endif

#if defined(__cpp_exceptions)
#define MOVENEXT_TRY try
#define MOVENEXT_CATCH_ALL catch (...)
#else
#define MOVENEXT_TRY if (true)
#define MOVENEXT_CATCH_ALL else
#endif

// GCC's optimiser loses track of which member of a tagged union is alive, and warns of the others.
// A turn is one too: its awaiter is set only if it is `suspending`.
#if defined(__GNUC__) && !defined(__clang__)
#define MOVENEXT_BEGIN_TAGGED_UNION                                                                \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wmaybe-uninitialized\"")       \
      _Pragma("GCC diagnostic ignored \"-Wuninitialized\"")
#define MOVENEXT_END_TAGGED_UNION _Pragma("GCC diagnostic pop")
#else
#define MOVENEXT_BEGIN_TAGGED_UNION
#define MOVENEXT_END_TAGGED_UNION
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

// GCC inlines an ordinary function into one that is inlined by force only at the very end, once for
// each copy. So whatever such a function calls is forced too, and these stand in for
// `std::exchange` on scalars and, with the operator below, for placement new. The first also takes
// far less time to instantiate.
template <class T, class From> MOVENEXT_INLINE T swap_in(T& object, From value) noexcept {
  const T old = object;
  object = value;
  return old;
}
struct place {
  void* address;
};

// Whether the process has never had a second thread, so that a load and a store can stand for an
// atomic exchange. Starting a thread orders them before all that it does.
MOVENEXT_INLINE bool is_only_thread() noexcept {
#if __has_include(<sys/single_threaded.h>)
  return __libc_single_threaded != 0;
#else
  return false;
#endif
}

MOVENEXT_INLINE std::uintptr_t stack_position() noexcept {
#if defined(MOVENEXT_GNU)
  return reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa());
#else
  const char here = 0;
  const volatile auto position = reinterpret_cast<std::uintptr_t>(&here);
  return position;
#endif
}

// The number of the lowest bit that is set, and of the highest. There must be one.
constexpr unsigned lowest_bit(unsigned long long bits) noexcept {
#if defined(MOVENEXT_GNU)
  return static_cast<unsigned>(__builtin_ctzll(bits));
#else
  unsigned number = 0;
  for (; bits % 2 == 0; bits /= 2) ++number;
  return number;
#endif
}
constexpr unsigned highest_bit(unsigned bits) noexcept {
#if defined(MOVENEXT_GNU)
  return 31U ^ static_cast<unsigned>(__builtin_clz(bits));
#else
  unsigned number = 0;
  for (; bits > 1; bits /= 2) ++number;
  return number;
#endif
}

// Calls `undo` when its scope is left before `dismiss()`, which is to say by an exception.
template <class Undo> class rollback {
public:
  MOVENEXT_INLINE explicit rollback(Undo undo) noexcept : undo_(std::move(undo)) {}
  rollback(const rollback&) = delete;
  rollback& operator=(const rollback&) = delete;
  MOVENEXT_INLINE ~rollback() {
    if (armed_) undo_();
  }
  MOVENEXT_INLINE void dismiss() noexcept { armed_ = false; }

private:
  Undo undo_;
  bool armed_ = true;
};

} // namespace movenext::detail

MOVENEXT_RETURNS_NONNULL MOVENEXT_INLINE void* operator new(std::size_t,
                                                            movenext::detail::place at) noexcept {
  return at.address;
}
