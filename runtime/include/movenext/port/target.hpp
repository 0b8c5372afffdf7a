// Which port of the runtime a file gets.
//
// MOVENEXT_BARE_METAL selects port/bare/, which has one thread of control and interrupts. It is
// implied for a microcontroller, and by MOVENEXT_NO_HEAP, so that firmware can be tested on a host.
#pragma once

#if defined(__unix__) || defined(__APPLE__) || defined(_WIN32)
#define MOVENEXT_HAS_SYSTEM 1
#endif

#if !defined(MOVENEXT_BARE_METAL) &&                                                               \
    (defined(MOVENEXT_NO_HEAP) ||                                                                  \
     (!defined(MOVENEXT_HAS_SYSTEM) && (defined(__ARM_EABI__) || defined(__riscv))))
#define MOVENEXT_BARE_METAL 1
#endif

#if defined(MOVENEXT_BARE_METAL) && !defined(__cpp_exceptions)
// A failed task holds a static message, and a failed await ends its function without a throw.
#define MOVENEXT_STATIC_ERRORS 1
#elif defined(MOVENEXT_NO_HEAP) && !defined(MOVENEXT_HAS_SYSTEM)
#error "exceptions need a heap, so MOVENEXT_NO_HEAP needs -fno-exceptions"
#endif

namespace movenext::detail {

// These take types so that a `static_assert` in a template can depend on them.
#if defined(MOVENEXT_BARE_METAL)
template <class...> inline constexpr bool is_bare_metal = true;
#else
template <class...> inline constexpr bool is_bare_metal = false;
#endif
#if defined(MOVENEXT_NO_HEAP)
template <class...> inline constexpr bool has_heap = false;
#else
template <class...> inline constexpr bool has_heap = true;
#endif

} // namespace movenext::detail

// Refuses the instantiation of a template with `Type` as a parameter.
#define MOVENEXT_NEEDS_HEAP(Type, what, instead)                                                   \
  static_assert(::movenext::detail::has_heap<Type>,                                                \
                what " needs a heap, and MOVENEXT_NO_HEAP is defined: " instead)
