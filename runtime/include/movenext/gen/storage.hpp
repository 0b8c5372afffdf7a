// Keeping locals and temporaries in a machine's fields.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/builder.hpp>
#include <movenext/port/copying.hpp>
#include <movenext/port/pragmas.hpp>

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <new>
#include <type_traits>

namespace movenext::gen {

struct address_for_new {
  template <class T> MOVENEXT_INLINE void* operator()(T& field) const noexcept {
    return const_cast<void*>(static_cast<const volatile void*>(MOVENEXT_ADDRESS_OF(field)));
  }
};
// The address of a field that holds no object yet, for placement new. It is an object, so that a
// plain `at(field)` finds no function in the namespace of the field's type.
inline constexpr address_for_new at{};

// The value of a statement expression, which is a prvalue.
template <class T> T moved(T& value) { return std::move(value); }

// Moves a parameter into the machine, even a const one: nothing looks at it again.
template <class T>
using parameter = std::conditional_t<std::is_reference_v<T>, T, std::remove_cv_t<T>&&>;
template <class T> MOVENEXT_INLINE parameter<T> pass(std::remove_reference_t<T>& value) noexcept {
  if constexpr (std::is_reference_v<T>)
    return static_cast<T>(value);
  else
    return const_cast<parameter<T>>(value);
}

namespace inner {
using detail::is_valid, detail::type_tag;
template <class T> MOVENEXT_INLINE void destroy(T& object) {
  if constexpr (std::is_array_v<T>) {
    for (std::size_t index = std::extent_v<T>; index-- > 0;) destroy(object[index]);
  } else if constexpr (!std::is_trivially_destructible_v<T>) {
    using exact_type = T; // Qualified, the call is not virtual.
    object.exact_type::~exact_type();
  }
}
} // namespace inner

// Destroys a field when its scope is left in any way but a pause. `break`, `goto` and exceptions
// then unwind fields and stack variables together, by C++'s own rules.
template <class T> class scope_guard {
public:
  MOVENEXT_INLINE scope_guard(T& field, const turn_base& turn) noexcept
      : field_(MOVENEXT_ADDRESS_OF(field)), turn_(turn) {}
  // For a field that only some paths build.
  MOVENEXT_INLINE scope_guard(T& field, const turn_base& turn, const bool& built) noexcept
      : field_(MOVENEXT_ADDRESS_OF(field)), turn_(turn), built_(&built) {}
  scope_guard(const scope_guard&) = delete;
  scope_guard& operator=(const scope_guard&) = delete;
  MOVENEXT_INLINE ~scope_guard() noexcept(std::is_nothrow_destructible_v<T>) {
    if (!turn_.suspending) destroy_now();
  }

  MOVENEXT_INLINE void destroy_now() {
    T* field = release();
    if (field && (!built_ || *built_)) inner::destroy(*field);
  }
  MOVENEXT_INLINE T* release() noexcept { return detail::swap_in(field_, nullptr); }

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

namespace inner {
template <class Reference, class Source> constexpr auto referent() {
  using target = std::remove_reference_t<Reference>;
  constexpr bool related = std::is_convertible_v<std::remove_reference_t<Source>*, target*>;
  if constexpr (!std::is_reference_v<Reference>) // In a template, it need not be one.
    return type_tag<Reference>{};
  else if constexpr (related)
    return type_tag<std::conditional_t<std::is_reference_v<Source>, Reference, Source>>{};
  else if constexpr (std::is_convertible_v<Source, std::remove_const_t<target>&>)
    return type_tag<Reference>{};
  else
    return type_tag<target>{};
}
} // namespace inner

// A reference variable, with the temporary whose life it extends if binding a `Source` makes one.
template <class Reference, class Source>
using reference_slot =
    slot<typename decltype(inner::referent<Reference, Source>())::type, Reference>;

// An operand of a template that is read if it is a scalar, and otherwise bound to a reference.
template <class Operand>
using scalar_slot = slot<std::conditional_t<std::is_scalar_v<detail::plain_t<Operand>>,
                                            detail::plain_t<Operand>, Operand>>;

// The parameter of `move_next`.
template <class Builder> using turn_for = typename Builder::turn_type;

// The value of a `return` that has to wait for a `[[finally]]`.
template <class Builder> class pending_result {
  using result_type = typename Builder::result_type;
  using argument = std::conditional_t<std::is_void_v<result_type>, std::nullptr_t, result_type>;

public:
  void return_value(argument value) {
    stored_.clear();
    stored_.set_value(static_cast<argument&&>(value));
  }
  result_type take() { return stored_.take(); }

private:
  detail::outcome<result_type> stored_;
};

// Memory from a class's own `operator new`, held while the initialiser awaits.
template <class T> class allocation {
  using type = std::remove_cv_t<T>;
  template <class U> using unsized_delete = decltype(U::operator delete(std::declval<void*>()));
  template <class U>
  using sized_delete = decltype(U::operator delete(std::declval<void*>(), sizeof(U)));

public:
  allocation() : address_(type::operator new(sizeof(T))) {}
  allocation(const allocation&) = delete;
  allocation& operator=(const allocation&) = delete;
  ~allocation() {
    if (!address_) return;
    if constexpr (detail::is_valid<unsized_delete, type>)
      type::operator delete(address_);
    else if constexpr (detail::is_valid<sized_delete, type>)
      type::operator delete(address_, sizeof(T));
    else
      ::operator delete(address_);
  }

  void* address() const noexcept { return address_; }
  T* release(T* object) noexcept {
    address_ = nullptr;
    return object;
  }

private:
  void* address_;
};

// The list over a hoisted backing array.
template <class T, std::size_t Size>
std::initializer_list<std::remove_const_t<T>> list_over(T (&elements)[Size]) noexcept {
  return detail::make_list<std::initializer_list<std::remove_const_t<T>>>(elements, Size);
}

} // namespace movenext::gen
