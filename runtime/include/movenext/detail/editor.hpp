// Seen with MOVENEXT_EDITOR only, by clangd and clang-tidy. It makes an original source valid C++
// in which each `await` has the right type. Such a program does not link.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/editor_returns.hpp>

// [[async]] and [[finally]], and the first after a lambda's captures.
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wunknown-attributes"
#pragma clang diagnostic ignored "-Wc++23-lambda-attributes"
// A function that returns a task<> may say `return;`, or nothing.
#pragma clang diagnostic ignored "-Wreturn-mismatch"
#pragma clang diagnostic ignored "-Wreturn-type"

namespace movenext {
namespace detail {
[[noreturn]] void this_file_has_not_been_lowered();
}

// A namespace's own operator hides the global one, and this is the one that fewest declare. Even
// there, argument-dependent lookup finds it for the runtime's types.
// The body exists because a function over local types must be defined.
template <class Operand> detail::or_void_result<await_result_t<Operand>> operator--(Operand&&) {
  detail::this_file_has_not_been_lowered();
}

namespace detail {
using movenext::operator--;
} // namespace detail
} // namespace movenext

using movenext::operator--;
#define await --
