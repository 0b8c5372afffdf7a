// What a machine awaits for a variable that has `dispose_async`, when its scope is left. `error` is
// the exception that is leaving the scope, or null. It outlives the await.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/task_builder.hpp>

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

namespace movenext {
namespace gen {

// The failure that waits for a `[[finally]]` or a disposal.
using detail::error_ptr;

// Without exceptions: if the awaited task has failed, ends the awaiter and gives the failure.
template <class Awaiter> MOVENEXT_INLINE bool fails(Awaiter& awaiter, error_ptr& pending) {
  detail::outcome<void> failed;
  if (!awaiter.pass_error(failed)) return false;
  pending = failed.take_error();
  return true;
}

} // namespace gen

namespace detail {

// The braces keep a template from taking the exception for an argument of another meaning.
template <class Object>
using disposal_with_error =
    decltype(std::declval<Object>().dispose_async({std::declval<const error_ptr&>()}));
template <class Object> using plain_disposal = decltype(std::declval<Object>().dispose_async());

template <class Object>
inline constexpr bool accepts_disposal =
    is_valid<disposal_with_error, Object> || is_valid<plain_disposal, Object>;

// The reference through which the member is called. As for a destructor, `const` does not count.
template <class T, class Plain = std::remove_cv_t<T>>
using disposed_as =
    std::conditional_t<accepts_disposal<T&>, T&,
                       std::conditional_t<accepts_disposal<Plain&>, Plain&, Plain&&>>;

template <class T>
decltype(auto) call_disposal(T& object, [[maybe_unused]] const error_ptr& error) {
  if constexpr (is_valid<disposal_with_error, disposed_as<T>>)
    return const_cast<disposed_as<T>>(object).dispose_async({error});
  else
    return const_cast<disposed_as<T>>(object).dispose_async();
}

template <class T> constexpr bool has_disposal() noexcept {
  if constexpr (std::is_class_v<T> || std::is_union_v<T>)
    return accepts_disposal<disposed_as<T>>;
  else if constexpr (std::is_array_v<T>)
    return has_disposal<std::remove_extent_t<T>>();
  else
    return false;
}

struct nothing_to_dispose {
  static bool is_completed() noexcept { return true; }
  static void on_completed(continuation) noexcept {}
  static void get_result() noexcept {}
};

// Awaits `step(index, error)` for each index, from the last to the first. The exception of one step
// is the `error` of those after it, and the last such exception is the machine's own.
template <class Step> struct disposal_machine {
  using movenext_frames = void; // Without a heap, it takes a room.
  using awaiter_type = awaiter_for<std::invoke_result_t<Step&, std::size_t, error_ptr&>>;

  disposal_machine(std::size_t count, const Step& each, const error_ptr& leaving)
      : left(count), step(each), error(leaving) {}
  disposal_machine(const disposal_machine&) = delete;
  disposal_machine& operator=(const disposal_machine&) = delete;
  ~disposal_machine() {} // NOLINT(modernize-use-equals-default): the awaiter ends itself.

  void move_next(turn<void>& now) noexcept {
    if (state == 0 && now.abandons(awaiter)) return;
    while (state == 0 || left > 0) {
      MOVENEXT_TRY {
        if (state != 0) {
          build_awaiter();
          if (!awaiter.is_completed()) {
            state = 0;
            return builder.await_on_completed(awaiter, *this, now);
          }
        }
        state = -1;
#if defined(MOVENEXT_STATIC_ERRORS)
        if (gen::fails(awaiter, error)) {
          has_failed = true;
          continue;
        }
#endif
        static_cast<void>(awaiter.get_result());
      }
      MOVENEXT_CATCH_ALL {
        error = current_exception();
        has_failed = true;
      }
    }
    state = -2;
    if (has_failed)
      builder.set_exception(std::move(error), now);
    else
      builder.set_result(now);
  }

  void build_awaiter() {
#if defined(MOVENEXT_NO_HEAP)
    const gen::direct_call may_borrow;
#endif
    ::new (place{&awaiter}) awaiter_type{step(--left, error)};
  }

  int state = -1;
  task_builder<void> builder;
  bool has_failed = false;
  std::size_t left;
  Step step;
  error_ptr error;
  union {
    awaiter_type awaiter;
  };
};

template <class Step>
task<> dispose_in_reverse(std::size_t count, const error_ptr& error, const Step& step) {
  return task_builder<void>::start([&] { return disposal_machine<Step>(count, step, error); });
}

} // namespace detail

// The tool reads this to report a `dispose_async` that it cannot use.
template <class T, class = void> struct disposal_traits {};
template <class T> struct disposal_traits<T, std::enable_if_t<detail::has_disposal<T>()>> {
  using result_type = decltype(detail::call_disposal(std::declval<T&>(), nullptr));
  using awaitable = std::bool_constant<is_awaitable_v<result_type>>;
};

namespace gen {

// Whether any variable of these declared types is disposed of.
template <class... Declared>
inline constexpr bool any_disposable = (detail::has_disposal<Declared>() || ...);

template <class T> decltype(auto) dispose(T& object, const detail::error_ptr& error) {
  if constexpr (std::is_array_v<T>)
    return detail::dispose_in_reverse(
        std::extent_v<T>, error,
        [&object](std::size_t index, const detail::error_ptr& latest) -> decltype(auto) {
          return gen::dispose(object[index], latest);
        });
  else
    return detail::call_disposal(object, error);
}

// In a template: one variable or a pack, of types that may not have the member, or be references.
template <class... Declared, class... T>
decltype(auto) dispose_if_any([[maybe_unused]] const detail::error_ptr& error,
                              [[maybe_unused]] T&... objects) {
  if constexpr (!any_disposable<Declared...>) {
    return detail::nothing_to_dispose();
  } else if constexpr (sizeof...(T) == 1) {
    return gen::dispose(objects..., error);
  } else {
    const auto step = [&objects...](std::size_t index, const detail::error_ptr& latest) {
      task<> started;
      const auto start = [&](auto type, auto& object) {
        if (index-- != 0) return;
        started = detail::dispose_in_reverse(
            1, latest, [&object](std::size_t, const detail::error_ptr& same) -> decltype(auto) {
              return gen::dispose_if_any<typename decltype(type)::type>(same, object);
            });
      };
      (start(detail::type_tag<Declared>(), objects), ...);
      return started;
    };
    return detail::dispose_in_reverse(sizeof...(T), error, step);
  }
}

} // namespace gen
} // namespace movenext
