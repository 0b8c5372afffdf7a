// Seen by the movenext tool only, which hands Clang a call of `parsing_await` for each `await`, and
// `co_return` for each `return` of an async function, so that Clang checks both as the language
// asks. Nothing here ever runs; the bodies exist because a function over local types must be
// defined.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/builder.hpp>

namespace movenext::detail {

template <class Operand>
[[clang::annotate("movenext::await")]] await_result_t<Operand> parsing_await(Operand&&) {
  MOVENEXT_UNREACHABLE();
}
// Clang's note on why this one does not fit gives the type of an operand that is not awaitable.
struct parsing_mismatch;
void parsing_await(parsing_mismatch&) = delete;

struct parsing_awaiter {
  struct any_handle {
    template <class Handle> any_handle(Handle) noexcept {}
  };
  bool await_ready() noexcept;
  void await_suspend(any_handle) noexcept;
  void await_resume() noexcept;
};

template <class T> struct parsing_result {
  void return_value(T) {}
};
template <> struct parsing_result<void> {
  void return_void() {}
};

template <class Return>
struct parsing_promise : parsing_result<typename builder_for<Return>::result_type> {
  Return get_return_object() { MOVENEXT_UNREACHABLE(); }
  parsing_awaiter initial_suspend() noexcept { return {}; }
  parsing_awaiter final_suspend() noexcept { return {}; }
  void unhandled_exception() {}
};

} // namespace movenext::detail

#if defined(__cpp_impl_coroutine)
#include <coroutine>
#else
// NOLINTBEGIN(cert-dcl58-cpp,bugprone-std-namespace-modification)
namespace std {
template <class Return, class...> struct coroutine_traits {
  using promise_type = movenext::detail::parsing_promise<Return>;
};
template <class = void> struct coroutine_handle {
  static coroutine_handle from_address(void*) noexcept { return {}; }
};
} // namespace std
// NOLINTEND(cert-dcl58-cpp,bugprone-std-namespace-modification)
#endif

namespace movenext {
namespace detail {
template <class Return> struct async_traits {
  using promise_type = parsing_promise<Return>;
};
} // namespace detail

// The tool has Clang use this in place of `std::coroutine_traits`.
template <class Return, class... Parameters>
struct parsing_traits
    : std::conditional_t<detail::is_valid<builder_for, Return>, detail::async_traits<Return>,
                         std::coroutine_traits<Return, Parameters...>> {};
} // namespace movenext
