// An editor reads `return value;` in an async function as making the task itself. In the public
// part of a task class, MOVENEXT_EDITOR_RETURNS(class_name, result_type) declares constructors that
// allow this. It is empty unless MOVENEXT_EDITOR is defined.
#pragma once

#if defined(MOVENEXT_EDITOR) && !defined(__MOVENEXT__)

#include <movenext/port/config.hpp>

#include <initializer_list>
#include <type_traits>

namespace movenext::detail {

// One element of a braced list, which may be a list itself.
struct any_element {
  template <class... Values> any_element(Values&&...) {}
  any_element(std::initializer_list<any_element>) {}
};

// What an `await` gives in place of `void`, so that `return await f();` has something to convert.
struct void_result {};
template <class T> using or_void_result = std::conditional_t<std::is_void_v<T>, void_result, T>;

template <class Value, class Result, class Task>
using if_returnable = std::enable_if_t<!std::is_base_of_v<Task, std::remove_reference_t<Value>> &&
                                       std::is_convertible_v<Value, or_void_result<Result>>>;

// Gives the constructor a body, which one over a local type must have.
template <class Task> Task&& some_task() { MOVENEXT_UNREACHABLE(); }

} // namespace movenext::detail

// NOLINTBEGIN(bugprone-macro-parentheses)
#define MOVENEXT_EDITOR_RETURNS(task, result)                                                      \
  template <class Returned, class = ::movenext::detail::if_returnable<Returned, result, task>>     \
  task(Returned&&) : task(::movenext::detail::some_task<task>()) {}                                \
  task(std::initializer_list<::movenext::detail::any_element>);
// NOLINTEND(bugprone-macro-parentheses)

#else
#define MOVENEXT_EDITOR_RETURNS(task, result)
#endif
