// What `await` accepts, and the field in which a machine keeps it.
#pragma once

#include <movenext/continuation.hpp>
#include <movenext/port/config.hpp>

#include <exception>
#include <type_traits>
#include <utility>

namespace movenext {

// Specialise with a static `get_awaiter(T)` to make someone else's type awaitable.
template <class T, class Enable = void> struct awaitable_traits {};

namespace detail {

template <class T> using plain_t = std::remove_cv_t<std::remove_reference_t<T>>;

template <class, template <class> class Probe, class T> inline constexpr bool detect = false;
template <template <class> class Probe, class T>
inline constexpr bool detect<std::void_t<Probe<T>>, Probe, T> = true;
template <template <class> class Probe, class T>
inline constexpr bool is_valid = detect<void, Probe, T>;

template <class T>
using awaiter_members = decltype(void(static_cast<bool>(std::declval<T&>().is_completed())),
                                 void(std::declval<T&>().on_completed(continuation{})),
                                 void(std::declval<T&>().get_result()));
template <class T> using member_awaiter = decltype(std::declval<T>().get_awaiter());
template <class T>
using traits_awaiter = decltype(awaitable_traits<plain_t<T>>::get_awaiter(std::declval<T>()));

// A strategy drives one kind of operand. It is built from the operand and given it again in each
// call, so it needs no pointer into the frame.

// The operand is its own awaiter.
template <class Operand> struct direct_strategy {
  using awaiter_type = Operand;
  static Operand& awaiter_in(Operand& operand) noexcept { return operand; }

  MOVENEXT_INLINE explicit direct_strategy(Operand&) noexcept {}
  MOVENEXT_INLINE bool is_completed(Operand& operand) {
    return static_cast<bool>(operand.is_completed());
  }
  MOVENEXT_INLINE void
  on_completed(Operand& operand, continuation next) noexcept(noexcept(operand.on_completed(next))) {
    operand.on_completed(next);
  }
  MOVENEXT_INLINE auto get_result(Operand& operand) -> decltype(operand.get_result()) {
    return operand.get_result();
  }
};

// The operand has a `get_awaiter()`, as a member or in its traits.
template <class Operand, class Awaiter> struct indirect_strategy {
  using awaiter_type = Awaiter;
  Awaiter& awaiter_in(Operand&) noexcept { return awaiter; }

  explicit indirect_strategy(Operand& operand) : awaiter(awaiter_of(operand)) {}
  bool is_completed(Operand&) { return static_cast<bool>(awaiter.is_completed()); }
  void on_completed(Operand&, continuation next) { awaiter.on_completed(next); }
  auto get_result(Operand&) -> decltype(std::declval<Awaiter&>().get_result()) {
    return awaiter.get_result();
  }

  static Awaiter awaiter_of(Operand& operand) {
    if constexpr (is_valid<member_awaiter, Operand>)
      return static_cast<Operand&&>(operand).get_awaiter();
    else
      return awaitable_traits<plain_t<Operand>>::get_awaiter(static_cast<Operand&&>(operand));
  }

  Awaiter awaiter;
};

template <class T> struct type_tag {
  using type = T;
};

template <class Operand, template <class> class Find> constexpr auto strategy_through() {
  if constexpr (is_valid<awaiter_members, Find<Operand>>)
    return type_tag<indirect_strategy<Operand, Find<Operand>>>{};
}

template <class Operand> constexpr auto pick_strategy() {
  if constexpr (is_valid<awaiter_members, Operand>)
    return type_tag<direct_strategy<Operand>>{};
  else if constexpr (is_valid<member_awaiter, Operand>)
    return strategy_through<Operand, member_awaiter>();
  else if constexpr (is_valid<traits_awaiter, Operand>)
    return strategy_through<Operand, traits_awaiter>();
}

// Has no `type` if the operand is not awaitable. Tasks specialise it.
template <class Operand, class Plain = plain_t<Operand>, class = void> struct strategy_for {};
template <class Operand, class Plain>
struct strategy_for<Operand, Plain, std::void_t<typename decltype(pick_strategy<Operand>())::type>>
    : decltype(pick_strategy<Operand>()) {};

template <class Operand> using strategy_t = typename strategy_for<Operand>::type;

// How an awaiter holds its operand. Tasks specialise it.
template <class Operand, class = void> struct stored_operand : type_tag<Operand> {};

template <class Strategy> using error_taker = typename Strategy::passes_errors;
// One whose awaiter stands for a task, and can give a copy of its exception.
template <class Strategy>
using task_wrapper = typename plain_t<typename Strategy::awaiter_type>::wraps_task;
// A strategy whose `get_result` leaves nothing to destroy.
template <class Strategy> using consumer = typename Strategy::consumes_operand;

// As a default argument, destroys an object at the end of the caller's full expression.
template <class T> struct at_end_of_expression {
  at_end_of_expression() = default;
  at_end_of_expression(const at_end_of_expression&) = delete;
  at_end_of_expression& operator=(const at_end_of_expression&) = delete;
  MOVENEXT_INLINE ~at_end_of_expression() noexcept(false) { object->~T(); }

  T* object = nullptr;
};
struct nothing_at_end {
  void* object;
};

} // namespace detail

// `Operand` is the decltype of the awaited expression: a reference, unless that is a prvalue.
template <class Operand>
inline constexpr bool is_awaitable_v = detail::is_valid<detail::strategy_t, Operand>;

template <class Operand>
using await_result_t =
    decltype(std::declval<detail::strategy_t<Operand>&>().get_result(std::declval<Operand&>()));

// Stands for an `await` in `decltype`, `sizeof` or `noexcept`.
template <class Operand> await_result_t<Operand> unevaluated_await(Operand&& operand);

// An awaited operand together with its awaiter. It is an aggregate, so that both are built in
// place, and it lives in a union, so it destroys itself: when the result is taken, or a step
// throws.
template <class Operand> struct awaiter_for {
  static_assert(is_awaitable_v<Operand>, "the operand of 'await' is not awaitable");
  using strategy_type = detail::strategy_t<Operand>;
  using result_type = await_result_t<Operand>;
  using stored_type = typename detail::stored_operand<Operand>::type;
  static constexpr bool is_trivial = std::is_trivially_destructible_v<stored_type> &&
                                     std::is_trivially_destructible_v<strategy_type>;
  using ending =
      std::conditional_t<is_trivial || detail::is_valid<detail::consumer, strategy_type>,
                         detail::nothing_at_end, detail::at_end_of_expression<awaiter_for>>;

  MOVENEXT_INLINE ~awaiter_for() = default;

  MOVENEXT_INLINE bool is_completed() {
    if constexpr (is_trivial || noexcept(strategy.is_completed(operand))) {
      return strategy.is_completed(operand);
    } else {
      detail::rollback abandon([this]() MOVENEXT_INLINE_LAMBDA { this->~awaiter_for(); });
      const bool completed = strategy.is_completed(operand);
      abandon.dismiss();
      return completed;
    }
  }

  MOVENEXT_INLINE void on_completed(continuation next) noexcept(
      noexcept(std::declval<strategy_type&>().on_completed(std::declval<Operand&>(), next))) {
    strategy.on_completed(operand, next);
  }

  // For a task: returns false, and keeps nothing, if it has finished meanwhile.
  template <class Strategy = strategy_type>
  MOVENEXT_INLINE auto try_pause(continuation resume)
      -> decltype(std::declval<Strategy&>().try_pause(std::declval<Operand&>(), resume)) {
    return strategy.try_pause(operand, resume);
  }

  template <class Strategy = strategy_type>
  MOVENEXT_INLINE auto try_claim(continuation resume) noexcept
      -> decltype(std::declval<Strategy&>().try_claim(std::declval<Operand&>(), resume)) {
    return strategy.try_claim(operand, resume);
  }

  // Gives the result, and ends the awaiter with the full expression that contains the call.
  MOVENEXT_INLINE result_type get_result(ending&& end = {}) {
    end.object = this;
    return result();
  }

  // Gives the result, where a scope_guard ends the awaiter.
  MOVENEXT_INLINE result_type result() { return strategy.get_result(operand); }

  // If the operand is a faulted task, moves its exception to `into` and ends the awaiter.
  template <class Outcome> MOVENEXT_INLINE bool pass_error([[maybe_unused]] Outcome& into) {
    if constexpr (detail::is_valid<detail::error_taker, strategy_type>)
      return strategy.pass_error(operand, into);
    else if constexpr (detail::is_valid<detail::task_wrapper, strategy_type>)
      return strategy.awaiter_in(operand).copy_error(into) && (this->~awaiter_for(), true);
    else
      return false;
  }

  // For `emit`: ends the awaiter and says so, if the stream's consumer wants no more.
  bool ends_function() {
    if (!operand.ends_function()) return false;
    this->~awaiter_for();
    return true;
  }

  stored_type operand;
  // Clang puts this initialiser into the awaiting function with the line that it has here, where a
  // debugger's `next` would then stop. Line 0 means no line, and nothing else follows in this file.
#if defined(__clang__)
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpedantic"
#line 0
  [[no_unique_address]] strategy_type strategy = strategy_type(operand);
#pragma clang diagnostic pop
#else
  [[no_unique_address]] strategy_type strategy = strategy_type(operand);
#endif
};

} // namespace movenext
