// `return MOVENEXT_THROW(turn)(operand);` stands for `throw operand;` where nothing in the function
// could see the exception go by. It makes the exception object as the `throw` would, and that
// becomes the function's outcome without a search for a handler.
//
// Without optimisation it is the `throw` itself, at which a debugger's `catch throw` can stop.
#pragma once

#include <movenext/detail/outcome.hpp>

#if defined(MOVENEXT_GNU) && defined(__OPTIMIZE__) && defined(__GLIBCXX__) &&                      \
    defined(__cpp_exceptions) && defined(__cpp_rtti) && !defined(MOVENEXT_BARE_METAL)

#include <bits/cxxabi_init_exception.h>
#include <type_traits>
#include <typeinfo>

namespace movenext::detail {

struct exception_room {};

// The same steps as in libstdc++'s `make_exception_ptr`, which could only copy the object.
MOVENEXT_NOINLINE inline bare_outcome
own_exception(void* object, const std::type_info& type,
              void(_GLIBCXX_CDTOR_CALLABI* destroy)(void*)) noexcept {
  __cxxabiv1::__cxa_init_primary_exception(object, const_cast<std::type_info*>(&type), destroy);
  const borrowed_error uncounted{adopt_error(object)};
  return bare_error(error_ptr(uncounted.error));
}

template <class Error>
void _GLIBCXX_CDTOR_CALLABI destroy_exception([[maybe_unused]] void* object) {
  // Qualified, since the type is exact, and Clang would warn of a destructor that is not virtual.
  if constexpr (!std::is_trivially_destructible_v<Error>)
    static_cast<Error*>(object)->Error::~Error();
}

template <class Turn> struct thrower {
  MOVENEXT_INLINE explicit thrower(Turn& of) noexcept : turn(of) {}

  // NOLINTNEXTLINE(misc-unconventional-assign-operator): a macro cannot put it in brackets.
  template <class Error> MOVENEXT_INLINE void operator=(Error* made) const noexcept {
    turn.result.set_error(own_exception(made, typeid(Error), &destroy_exception<Error>));
  }

  Turn& turn;
};

} // namespace movenext::detail

MOVENEXT_RETURNS_NONNULL MOVENEXT_INLINE void* operator new(std::size_t size,
                                                            movenext::detail::exception_room) {
  return __cxxabiv1::__cxa_allocate_exception(size);
}
MOVENEXT_INLINE void operator delete(void* object, movenext::detail::exception_room) noexcept {
  __cxxabiv1::__cxa_free_exception(object);
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MOVENEXT_THROW(turn)                                                                       \
  ::movenext::detail::thrower{turn} = ::new (::movenext::detail::exception_room{}) auto
// NOLINTEND(bugprone-macro-parentheses)

#else

#define MOVENEXT_THROW(turn) throw

#endif
