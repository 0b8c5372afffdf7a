// What generated code uses where a template keeps the tool from knowing a type.
#pragma once

#include <movenext/awaitable.hpp>

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

// A conversion or a default argument can make a temporary that a header's machine has no field for.
// The tool looks for those in each file that it lowers, and then defines this as 1.
#if !defined(MOVENEXT_FILE_IS_LOWERED)
#define MOVENEXT_FILE_IS_LOWERED 0
#endif
#define MOVENEXT_REQUIRE_LOWERED_FILE(machine)                                                     \
  static_assert(MOVENEXT_FILE_IS_LOWERED || sizeof(machine) == 0,                                  \
                "movenext has to see what this async template is instantiated with: list the "     \
                "source file that uses it in movenext_target_sources")

namespace movenext::gen {

// A probe repeats an `if constexpr` and returns `found<T>` from the branch that T belongs to.
template <class T> using found = detail::type_tag<T>;

template <auto Value> using constant = std::integral_constant<decltype(Value), Value>;

// The array behind an `initializer_list`, where instantiations differ in its length or elements.
template <class T, std::size_t Size> found<T[Size]> backing_array(const T (&elements)[Size]);

namespace inner {
template <class Result, class... Parameters> found<Result> result_of(Result (*)(Parameters...));
template <class Member, class Class> found<Member> target_of(Member Class::*);
} // namespace inner

// What `auto` stands for in `auto (*f)(int)` and `auto S::*p`.
template <class Function>
using returned_by = typename decltype(inner::result_of(std::declval<Function*>()))::type;
template <class Pointer>
using member_of = typename decltype(inner::target_of(std::declval<Pointer>()))::type;

// Stands for a variable in a constant expression, which can use nothing of it but its type.
template <class T> inline constexpr T any_object{};

// The type of a field whose branch is discarded.
struct absent {};

template <class Result>
using probed = typename std::conditional_t<std::is_void_v<Result>, found<absent>, Result>::type;

namespace inner {
using detail::is_valid, detail::type_tag;

template <class T> using member_begin = decltype(std::declval<T&>().begin());
template <class T> using member_end = decltype(std::declval<T&>().end());
template <class T>
inline constexpr bool has_range_members = is_valid<member_begin, T> && is_valid<member_end, T>;

template <class T> using tuple_size_of = decltype(std::tuple_size<T>::value);

namespace lookup {
// These hide every other declaration, so that only argument-dependent lookup is left.
void begin() = delete;
void end() = delete;
template <std::size_t> void get() = delete;

template <class Range> auto begin_of(Range& range) {
  if constexpr (std::is_array_v<Range>)
    return range + 0;
  else if constexpr (has_range_members<Range>)
    return range.begin();
  else
    return begin(range);
}

template <class Range> auto end_of(Range& range) {
  if constexpr (std::is_array_v<Range>)
    return range + std::extent_v<Range>;
  else if constexpr (has_range_members<Range>)
    return range.end();
  else
    return end(range);
}

template <std::size_t Index, class T>
auto get_of(T&& whole, int) -> decltype(std::forward<T>(whole).template get<Index>()) {
  return std::forward<T>(whole).template get<Index>();
}
template <std::size_t Index, class T> decltype(auto) get_of(T&& whole, long) {
  return get<Index>(std::forward<T>(whole));
}
} // namespace lookup

template <std::size_t Count, class T> auto tie_members(T& whole) noexcept {
  static_assert(Count <= 8, "in a template, a structured binding that lives across an await can "
                            "name at most 8 members of a class");
#define MOVENEXT_TIE(count, ...)                                                                   \
  if constexpr (Count == (count)) {                                                                \
    auto& [__VA_ARGS__] = whole;                                                                   \
    return std::tie(__VA_ARGS__);                                                                  \
  }
  MOVENEXT_TIE(1, a)
  MOVENEXT_TIE(2, a, b)
  MOVENEXT_TIE(3, a, b, c)
  MOVENEXT_TIE(4, a, b, c, d)
  MOVENEXT_TIE(5, a, b, c, d, e)
  MOVENEXT_TIE(6, a, b, c, d, e, f)
  MOVENEXT_TIE(7, a, b, c, d, e, f, g)
  MOVENEXT_TIE(8, a, b, c, d, e, f, g, h)
#undef MOVENEXT_TIE
}

} // namespace inner

namespace inner {
template <class Argument, class... Table> struct binding {
  using type = Argument&&;
};
template <class Argument, class From, class To, class... Rest>
struct binding<Argument, From, To, Rest...>
    : std::conditional_t<std::is_same_v<std::decay_t<Argument>, From>, type_tag<To&&>,
                         binding<Argument, Rest...>> {};
} // namespace inner

// The reference that an argument is bound to. `Table` pairs each type that the call converts with
// the type of its temporary.
template <class Argument, class... Table>
using bound_as = typename inner::binding<Argument, Table...>::type;

// One step of `base->member`, for a pointer or a class.
template <class Base> auto arrow(Base&& base) {
  if constexpr (std::is_class_v<std::remove_reference_t<Base>>)
    return std::forward<Base>(base).operator->();
  else
    return base + 0;
}

// The ends of a range, found as a range-based `for` finds them.
using inner::lookup::begin_of;
using inner::lookup::end_of;

// Element `Index` of a structured binding of `Count` names, whose hidden variable is a `Declared`.
template <std::size_t Index, std::size_t Count, class Declared>
decltype(auto) element(std::remove_reference_t<Declared>& whole) {
  using whole_type = std::remove_reference_t<Declared>;
  if constexpr (std::is_array_v<whole_type>)
    return (whole[Index]);
  else if constexpr (detail::is_valid<inner::tuple_size_of, whole_type>)
    return inner::lookup::get_of<Index>(static_cast<Declared&&>(whole), 0);
  else
    return std::get<Index>(inner::tie_members<Count>(whole));
}

namespace inner {
template <std::size_t Index, std::size_t Count, class Declared> auto element_type() {
  using whole_type = std::remove_reference_t<Declared>;
  if constexpr (is_valid<tuple_size_of, whole_type>)
    return type_tag<std::tuple_element_t<Index, whole_type>>{};
  else
    return type_tag<std::remove_reference_t<decltype(element<Index, Count, Declared>(
        std::declval<whole_type&>()))>>{};
}
} // namespace inner

namespace inner {
template <class Array, std::size_t... Indices>
auto copy_elements(Array&& from, std::index_sequence<Indices...>) {
  using element_type = std::remove_cv_t<std::remove_extent_t<std::remove_reference_t<Array>>>;
  return std::array<element_type, sizeof...(Indices)>{{std::forward<Array>(from)[Indices]...}};
}
} // namespace inner

// The hidden variable of a structured binding that copies an array.
template <class Array> auto copy_of_array(Array&& from) {
  return inner::copy_elements(
      std::forward<Array>(from),
      std::make_index_sequence<std::extent_v<std::remove_reference_t<Array>>>{});
}

// What `decltype` says of a name in a structured binding.
template <std::size_t Index, std::size_t Count, class Declared>
using element_t = typename decltype(inner::element_type<Index, Count, Declared>())::type;

} // namespace movenext::gen
