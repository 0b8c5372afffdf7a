#pragma once

#include <movenext/port/config.hpp>

namespace movenext::detail {

// A virtual call in code that every file compiles. For a plain one, GCC would also optimise each
// override that it can see, and all that those call, and then throw the results away.
template <class Object, class Method, class... Arguments>
MOVENEXT_INLINE auto call_virtual(Object& object, Method method, Arguments... arguments) {
  return (object.*method)(arguments...);
}

} // namespace movenext::detail
