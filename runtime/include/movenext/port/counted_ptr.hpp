// A shared owner of one of the runtime's objects.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/counted_ptr.hpp>
#else
#include <memory>
#include <utility>

namespace movenext::detail {

template <class T> using counted_ptr = std::shared_ptr<T>;

template <class T, class... From> counted_ptr<T> make_counted(From&&... from) {
  return std::make_shared<T>(std::forward<From>(from)...);
}

} // namespace movenext::detail
#endif
