// The arguments of a callback as one result.
#pragma once

#include <movenext/awaitable.hpp>

#include <tuple>
#include <type_traits>
#include <variant>

namespace movenext::detail {

template <class... Values> struct packed : type_tag<std::tuple<Values...>> {};
template <class Value> struct packed<Value> : type_tag<Value> {};
template <> struct packed<> : type_tag<void> {};

template <class T> using alternative_t = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

} // namespace movenext::detail
