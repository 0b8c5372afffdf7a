// The companion of a function that is defined outside its class. It cannot be another member, since
// the class does not declare one. So it is a local class of the stub, which has the same rights,
// and which the stub offers under a number to the callers below it:
//
//   offer<0x1234, read_companion>();      in the stub
//   companion<0x1234>{object}(arguments)  gives the machine
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/port/pragmas.hpp>

namespace movenext {
namespace detail {

// Offering defines this friend, whose result type then names the class. Nothing ever calls it.
MOVENEXT_BEGIN_PLAIN_FRIEND
template <unsigned long Key> struct companion_key {
  friend auto companion_of(companion_key);
};
MOVENEXT_END_PLAIN_FRIEND

template <unsigned long Key, class Companion> struct offered_companion {
  friend auto companion_of(companion_key<Key>) { return type_tag<Companion>{}; }
  static constexpr bool is_offered = true;
};

} // namespace detail

namespace gen {

// With a deduced result, this is instantiated where it is named.
template <unsigned long Key, class Companion> MOVENEXT_INLINE auto offer() noexcept {
  static_assert(detail::offered_companion<Key, Companion>::is_offered);
}

template <unsigned long Key>
using companion = typename decltype(companion_of(detail::companion_key<Key>{}))::type;

// The `this` of `object.f()`.
template <class Object> MOVENEXT_INLINE auto* pointer_to(Object&& object) noexcept {
  return MOVENEXT_ADDRESS_OF(object);
}

} // namespace gen
} // namespace movenext
