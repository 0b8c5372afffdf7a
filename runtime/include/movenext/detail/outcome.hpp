#pragma once

#include <movenext/errors.hpp>

#include <cstdint>
#include <cstring>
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

// As wide as a word, because a load gets such a store soonest, also when the outcome is copied
// whole.
enum class holds : std::uintptr_t { // NOLINT(performance-enum-size)
  nothing,
  value,
  error,          // Reported to the unobserved-exception handler if it is destroyed like this.
  observed_error, // Someone has seen it.
  elsewhere,      // In a task only: the outcome is, or will be, in a shared state.
};

struct shared_state_base;

// An exception_ptr is one pointer, which can be moved as it is. The rare paths take it so, by
// value: the outcome's address then does not escape, and it can stay in registers.
static_assert(sizeof(std::exception_ptr) == sizeof(void*));

inline std::exception_ptr adopt_error(void* bits) noexcept {
  std::exception_ptr error;
  std::memcpy(static_cast<void*>(&error), static_cast<void*>(&bits), sizeof bits);
  return error;
}

MOVENEXT_COLD inline void drop_error(void* bits, holds kind) noexcept {
  const std::exception_ptr error = adopt_error(bits);
  if (kind == holds::error) report_unobserved(error);
}

// Leaves the exception with its outcome.
[[noreturn]] __attribute__((noinline)) inline void throw_error(void* bits, holds kind) {
  if (kind != holds::observed_error)
    fail<std::logic_error>("the task is empty: it was moved from or consumed");
  union borrowed {
    ~borrowed() {}
    std::exception_ptr error;
  } held{adopt_error(bits)}; // NOLINT(modernize-use-equals-default)
  rethrow(held.error);
}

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
    constexpr bool is_one_word =
        std::is_trivially_copyable_v<boxed<T>> && sizeof(boxed<T>) == sizeof(void*);
    kind_ = std::exchange(other.kind_, holds::nothing);
    if (!is_one_word && MOVENEXT_LIKELY(kind_ == holds::value)) {
      MOVENEXT_TRY { ::new (static_cast<void*>(&value_)) boxed<T>(std::move(other.value_)); }
      MOVENEXT_CATCH_ALL {
        kind_ = holds::nothing;
        set_error(std::current_exception());
      }
      other.value_.~boxed();
    } else {
      state_ = other.state_; // Moves an exception_ptr too.
    }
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
      drop_error(state_, kind_);
  }

  MOVENEXT_INLINE boxed<T>& checked() {
    if (MOVENEXT_UNLIKELY(kind_ != holds::value)) {
      if (kind_ == holds::error) kind_ = holds::observed_error;
      throw_error(state_, kind_);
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
