// What the tool adds to a function that forks, so that a job which nobody steals costs little more
// than a call; see detail/joining.hpp. Such a function's machine is in a frame of its own.
#pragma once

#include <movenext/detail/joining.hpp>
#include <movenext/detail/task_frame.hpp>
#include <movenext/ready.hpp>
#include <movenext/task_builder.hpp>

#include <type_traits>

namespace movenext {
namespace detail {

// Relaxed: the word can be equal only before any other thread knows of it.
template <class Machine> MOVENEXT_INLINE bool is_last_call(Machine& machine) noexcept {
  static_assert(!starts_on_stack<Machine>);
  void* const frame = reinterpret_cast<char*>(&machine) - task_frame<void, Machine>::offset;
  return static_cast<shared_state_base*>(frame)->word.load(std::memory_order_relaxed) == last_call;
}

template <class T> MOVENEXT_INLINE void join_operand(task<T>* awaited) noexcept { join(*awaited); }
MOVENEXT_INLINE void join_operand(const volatile void*) noexcept {}

} // namespace detail

namespace gen {

// Goes around the lambda in `run([] { return f(x); })`.
template <class Function>
MOVENEXT_INLINE detail::last_caller<std::decay_t<Function>> job(Function&& function) {
  return {static_cast<Function&&>(function)};
}

// Whether the stub tries the function's base cases before it takes a frame. Without optimisation,
// a debugger is to meet each line once.
#if defined(__OPTIMIZE__)
template <class Builder>
constexpr bool has_base_cases =
    std::is_same_v<Builder, task_builder<typename Builder::result_type>>;
#else
template <class Builder> constexpr bool has_base_cases = false;
#endif

template <class Builder>
MOVENEXT_INLINE auto base_case(typename Builder::result_type value) noexcept {
  return from_result<typename Builder::result_type>(value);
}
template <class Builder> MOVENEXT_INLINE task<> base_case() noexcept { return completed_task(); }

// Makes the call in `await f(x)`.
template <class Machine, class Call>
MOVENEXT_INLINE std::invoke_result_t<Call&> call_last(Machine& caller, Call call) {
  const std::uintptr_t outer = detail::last_call;
  const detail::rollback restore([outer]() MOVENEXT_INLINE_LAMBDA { detail::last_call = outer; });
  const auto mark = [&](auto* address) MOVENEXT_INLINE_LAMBDA {
    if (MOVENEXT_LIKELY(detail::is_last_call(caller)))
      detail::last_call = detail::call_mark(address);
  };
  std::invoke_result_t<Call&> result = (mark(&result), call());
  return result;
}

// Comes before the await of any other task.
template <class Machine, class Awaiter>
MOVENEXT_INLINE void join(Machine& caller, Awaiter& awaiter) noexcept {
  if (MOVENEXT_LIKELY(detail::is_last_call(caller)))
    detail::join_operand(MOVENEXT_ADDRESS_OF(awaiter.operand));
}

} // namespace gen
} // namespace movenext
