// Keeping locals and temporaries in a machine's fields.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/builder.hpp>

#include <cstddef>
#include <cstring>
#include <initializer_list>
#include <memory>
#include <new>
#include <type_traits>

// Fields and captures repeat the names of the variables they stand for.
#define MOVENEXT_BEGIN_SHADOWING                                                                   \
  _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wshadow\"")
#define MOVENEXT_END_SHADOWING _Pragma("GCC diagnostic pop")

namespace movenext {

// The address of a field that holds no object yet, for placement new.
template <class T> MOVENEXT_INLINE void* at(T& field) noexcept {
  return const_cast<void*>(static_cast<const volatile void*>(std::addressof(field)));
}

// Moves a parameter into the machine, even a const one: nothing looks at it again.
template <class T>
using parameter = std::conditional_t<std::is_reference_v<T>, T, std::remove_cv_t<T>&&>;
template <class T> MOVENEXT_INLINE parameter<T> pass(std::remove_reference_t<T>& value) noexcept {
  if constexpr (std::is_reference_v<T>)
    return static_cast<T>(value);
  else
    return const_cast<parameter<T>>(value);
}

namespace detail {
template <class T> MOVENEXT_INLINE void destroy(T& object) {
  if constexpr (std::is_array_v<T>) {
    for (std::size_t index = std::extent_v<T>; index-- > 0;) destroy(object[index]);
  } else {
    object.~T();
  }
}
} // namespace detail

// Destroys a field when its scope is left in any way but a pause. `break`, `goto` and exceptions
// then unwind fields and stack variables together, by C++'s own rules.
template <class T> class scope_guard {
public:
  MOVENEXT_INLINE scope_guard(T& field, const turn_base& turn) noexcept
      : field_(std::addressof(field)), turn_(turn) {}
  // For a field that only some paths build.
  MOVENEXT_INLINE scope_guard(T& field, const turn_base& turn, const bool& built) noexcept
      : field_(std::addressof(field)), turn_(turn), built_(&built) {}
  scope_guard(const scope_guard&) = delete;
  scope_guard& operator=(const scope_guard&) = delete;
  MOVENEXT_INLINE ~scope_guard() noexcept(std::is_nothrow_destructible_v<T>) {
    if (!turn_.suspending) destroy_now();
  }

  MOVENEXT_INLINE void destroy_now() {
    T* field = release();
    if (field && (!built_ || *built_)) detail::destroy(*field);
  }
  MOVENEXT_INLINE T* release() noexcept { return std::exchange(field_, nullptr); }

private:
  T* field_;
  const turn_base& turn_;
  const bool* built_ = nullptr;
};

// Holds an object or a reference, since a union cannot. `View` is the type it is seen as.
template <class Stored, class View = Stored, class = void> struct slot {
  std::remove_reference_t<View>& operator*() noexcept { return value; }
  View&& forward() noexcept { return static_cast<View&&>(value); }

  Stored value;
};
// Takes a scalar through a constructor, because braces would refuse a narrowing conversion.
template <class Stored, class View>
struct slot<Stored, View, std::enable_if_t<std::is_arithmetic_v<Stored>>> {
  template <class From> slot(From from) : value(static_cast<std::remove_cv_t<Stored>>(from)) {}
  std::remove_reference_t<View>& operator*() noexcept { return value; }
  View&& forward() noexcept { return static_cast<View&&>(value); }

  Stored value;
};

namespace detail {
template <class Reference, class Source> constexpr auto referent() {
  using target = std::remove_reference_t<Reference>;
  constexpr bool related = std::is_convertible_v<std::remove_reference_t<Source>*, target*>;
  if constexpr (related)
    return type_tag<std::conditional_t<std::is_reference_v<Source>, Reference, Source>>{};
  else if constexpr (std::is_convertible_v<Source, std::remove_const_t<target>&>)
    return type_tag<Reference>{};
  else
    return type_tag<target>{};
}
} // namespace detail

// A reference variable, with the temporary whose life it extends if binding a `Source` makes one.
template <class Reference, class Source>
using reference_slot =
    slot<typename decltype(detail::referent<Reference, Source>())::type, Reference>;

// The list over a hoisted backing array. The standard gives no constructor for this; libstdc++ and
// libc++ both hold a pointer and a size.
template <class T, std::size_t Size>
std::initializer_list<std::remove_const_t<T>> list_over(T (&elements)[Size]) noexcept {
  const struct {
    const T* first;
    std::size_t size;
  } layout{elements, Size};
  std::initializer_list<std::remove_const_t<T>> list;
  static_assert(sizeof list == sizeof layout);
  std::memcpy(static_cast<void*>(&list), &layout, sizeof list);
  return list;
}

} // namespace movenext
