#pragma once

#include <movenext/errors.hpp>

#include <exception>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace movenext::detail {

// Holds a T, which may be a reference or void, as an object.
template <class T> struct boxed {
  template <class... From>
  explicit boxed(std::in_place_t, From&&... from) : value(std::forward<From>(from)...) {}
  T& get() noexcept { return value; }
  T take() { return std::move(value); }

  std::remove_cv_t<T> value;
};
template <class T> struct boxed<T&> {
  boxed(std::in_place_t, T& from) noexcept : value(std::addressof(from)) {}
  T& get() const noexcept { return *value; }
  T& take() const noexcept { return *value; }

  T* value;
};
template <> struct boxed<void> {
  explicit boxed(std::in_place_t) noexcept {}
  void get() const noexcept {}
  void take() const noexcept {}
};

// As wide as an int, because processors forward such a store to a later load faster than a byte.
enum class holds : unsigned { // NOLINT(performance-enum-size)
  nothing,
  value,
  error,          // Reported to the unobserved-exception handler if it is destroyed like this.
  observed_error, // Someone has seen it.
  elsewhere,      // In a task only: the outcome is, or will be, in a shared state.
};

struct shared_state_base;

MOVENEXT_BEGIN_TAGGED_UNION

// How a function ended: with a value or with an exception.
template <class T> class outcome {
public:
  outcome() noexcept {} // NOLINT(modernize-use-equals-default): the union would delete it.
  MOVENEXT_INLINE
  outcome(outcome&& other) noexcept(std::is_nothrow_move_constructible_v<boxed<T>>) {
    take_over(other);
  }
  outcome& operator=(outcome&&) = delete;
  MOVENEXT_INLINE ~outcome() { destroy(); }

  holds kind() const noexcept { return kind_; }
  bool has_error() const noexcept {
    return kind_ == holds::error || kind_ == holds::observed_error;
  }

  // These four need an empty outcome.
  template <class... From> MOVENEXT_INLINE void set_value(From&&... from) {
    ::new (static_cast<void*>(&value_)) boxed<T>(std::in_place, std::forward<From>(from)...);
    kind_ = holds::value;
  }
  // If making the value throws, that exception becomes the outcome.
  template <class... From> void try_set_value(From&&... from) noexcept {
    MOVENEXT_TRY { set_value(std::forward<From>(from)...); }
    MOVENEXT_CATCH_ALL { set_error(std::current_exception()); }
  }
  void set_elsewhere(shared_state_base* state) noexcept {
    state_ = state;
    kind_ = holds::elsewhere;
  }
  // Leaves `other` empty. If moving the value throws, that exception becomes the outcome.
  MOVENEXT_INLINE void take_over(outcome& other) noexcept {
    if (MOVENEXT_LIKELY(other.kind_ == holds::value)) {
      MOVENEXT_TRY {
        ::new (static_cast<void*>(&value_)) boxed<T>(std::move(other.value_));
        kind_ = holds::value;
      }
      MOVENEXT_CATCH_ALL { set_error(std::current_exception()); }
      other.value_.~boxed();
    } else {
      if (other.kind_ == holds::elsewhere) state_ = other.state_;
      if (other.has_error()) {
        ::new (static_cast<void*>(&error_)) std::exception_ptr(std::move(other.error_));
        other.error_.~exception_ptr();
      }
      kind_ = other.kind_;
    }
    other.kind_ = holds::nothing;
  }

  // Replaces a value, which a throwing destructor can leave behind.
  MOVENEXT_INLINE void set_error(std::exception_ptr error) noexcept {
    clear();
    ::new (static_cast<void*>(&error_)) std::exception_ptr(std::move(error));
    kind_ = holds::error;
  }

  MOVENEXT_INLINE void clear() noexcept {
    destroy();
    kind_ = holds::nothing;
  }

  shared_state_base* state() const noexcept { return state_; }
  const std::exception_ptr& peek_error() const noexcept { return error_; }
  const std::exception_ptr& observe_error() noexcept {
    kind_ = holds::observed_error;
    return error_;
  }

  // Leaves the outcome empty.
  std::exception_ptr take_error() noexcept {
    std::exception_ptr error = std::move(error_);
    kind_ = holds::nothing;
    return error;
  }

  MOVENEXT_INLINE decltype(auto) get() { return checked().get(); }
  MOVENEXT_INLINE T take() { return checked().take(); }

private:
  MOVENEXT_INLINE void destroy() noexcept {
    if (kind_ == holds::value)
      value_.~boxed();
    else if (MOVENEXT_UNLIKELY(has_error()))
      drop(std::move(error_), kind_);
  }

  // Taking the exception by value keeps the outcome's address from escaping, so it can stay in
  // registers. A moved-from exception_ptr needs no destructor call.
  MOVENEXT_COLD static void drop(std::exception_ptr error, holds kind) noexcept {
    if (kind == holds::error) report_unobserved(error);
  }

  MOVENEXT_INLINE boxed<T>& checked() {
    if (MOVENEXT_UNLIKELY(kind_ != holds::value)) {
      if (has_error()) rethrow(std::exception_ptr(observe_error()));
      fail<std::logic_error>("the task is empty: it was moved from or consumed");
    }
    return value_;
  }

  union {
    boxed<T> value_;
    std::exception_ptr error_;
    shared_state_base* state_;
  };
  holds kind_ = holds::nothing;
};

MOVENEXT_END_TAGGED_UNION

} // namespace movenext::detail
