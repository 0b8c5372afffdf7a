// C++20 coroutines and async functions awaiting each other. Both directions resume on the context
// and keep async_local values.
#pragma once

#include <movenext/async.hpp>
#include <movenext/detail/coroutine_awaiter.hpp>
#include <movenext/detail/standard_adapter.hpp>

#include <type_traits>
#include <utility>

namespace movenext {
namespace detail {

// Awaitable by its own members, rather than through awaitable_traits.
template <class T>
concept native_awaitable =
    is_task<plain_t<T>> || is_valid<awaiter_members, T> || is_valid<member_awaiter, T>;

// Argument-dependent lookup finds this for the awaitables of both of the runtime's namespaces.
// Clang 14 refuses the declaration for a scalar before it looks at constraints, hence enable_if.
template <class Operand, std::enable_if_t<native_awaitable<Operand>, int> = 0>
  requires(!has_member_co_await<Operand> && !standard_awaiter<Operand>)
coroutine_awaiter<Operand> operator co_await(Operand&& operand) {
  return coroutine_awaiter<Operand>(operand);
}

// A concept stops at the first test that fails. The second would find the operator above, whose
// awaiter needs the very answer that is being worked out.
template <class T>
concept foreign_awaitable =
    !native_awaitable<T> && (standard_awaitable<T> || standard_awaitable<T&>);

} // namespace detail

using detail::operator co_await;

template <class T> struct awaitable_traits<T, std::enable_if_t<detail::foreign_awaitable<T>>> {
  template <detail::standard_awaitable Operand>
  static detail::standard_adapter<Operand> get_awaiter(Operand&& operand) {
    return detail::standard_adapter<Operand>(std::forward<Operand>(operand));
  }
};

} // namespace movenext
