#pragma once

#include <movenext/errors.hpp>
#include <movenext/port/error_ptr.hpp>

#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace movenext::detail {

// Holds a T, which may be a reference or void, as an object.
template <class T> struct boxed {
  template <class... From>
  MOVENEXT_INLINE explicit boxed(std::in_place_t, From&&... from)
      : value(std::forward<From>(from)...) {}
  MOVENEXT_INLINE T& get() noexcept { return value; }
  MOVENEXT_INLINE T take() { return std::move(value); }

  std::remove_cv_t<T> value;
};
template <class T> struct boxed<T&> {
  MOVENEXT_INLINE boxed(std::in_place_t, T& from) noexcept : value(MOVENEXT_ADDRESS_OF(from)) {}
  MOVENEXT_INLINE T& get() const noexcept { return *value; }
  MOVENEXT_INLINE T& take() const noexcept { return *value; }

  T* value;
};
template <> struct boxed<void> {
  MOVENEXT_INLINE explicit boxed(std::in_place_t) noexcept {}
  MOVENEXT_INLINE void get() const noexcept {}
  MOVENEXT_INLINE void take() const noexcept {}
};

// As wide as a word, because a load gets such a store soonest, also when the outcome is copied
// whole.
enum class holds : std::uintptr_t { // NOLINT(performance-enum-size)
  nothing,
  value,
  error,          // Reported to the unobserved-exception handler if it is destroyed like this.
  observed_error, // Someone has seen it.
  elsewhere,      // In a task only: the outcome is, or will be, in a shared state.
  operation,      // The same, in that of an `operation_base`, and nobody has read it yet.
};

struct shared_state_base;

// An exception_ptr is one pointer, which can be moved as it is. The rare paths take it so, by
// value: the outcome's address then does not escape, and it can stay in registers.
static_assert(sizeof(error_ptr) == sizeof(void*));

inline error_ptr adopt_error(void* bits) noexcept {
  error_ptr error;
  std::memcpy(static_cast<void*>(&error), static_cast<void*>(&bits), sizeof bits);
  return error;
}

// One that is never destroyed.
union borrowed_error {
  ~borrowed_error() {} // NOLINT(modernize-use-equals-default)
  error_ptr error;
};

// Whether a compiler can keep an outcome of T in registers.
template <class T>
inline constexpr bool is_small_and_plain =
    std::is_trivially_copyable_v<boxed<T>> && sizeof(boxed<T>) <= 4 * sizeof(void*);

// Whether an outcome of T is two plain words, which functions pass in registers.
template <class T>
inline constexpr bool is_word =
    std::is_trivially_copyable_v<boxed<T>> && sizeof(boxed<T>) <= sizeof(void*);

// Such outcomes are all alike, so they share the functions that are never inlined, which must be
// MOVENEXT_OPAQUE.
template <class T> using erased_t = std::conditional_t<is_word<T>, void*, T>;

// The contents of an outcome whose value, if it has one, is a word. It destroys nothing.
struct bare_outcome {
  void* bits;
  holds kind;
};

MOVENEXT_INLINE bare_outcome bare_error(error_ptr&& error) noexcept {
  void* bits;
  std::memcpy(static_cast<void*>(&bits), static_cast<void*>(&error), sizeof bits);
  std::memset(static_cast<void*>(&error), 0, sizeof bits);
  return {bits, holds::error};
}

// For a handler. Without it, the `exception_ptr` would keep Clang from ending the function by a
// jump.
MOVENEXT_COLD inline bare_outcome caught_error() noexcept {
  return bare_error(current_exception());
}

template <class = void> MOVENEXT_COLD void drop_error(void* bits, holds kind) noexcept {
  const error_ptr error = adopt_error(bits);
  if (kind == holds::error) report_unobserved(error);
}

[[noreturn]] MOVENEXT_NOINLINE inline void throw_and_drop(void* bits) {
  rethrow(adopt_error(bits));
}

inline constexpr const char* empty_task_message =
    "the task is empty: it was moved from or consumed";

// Leaves the exception with its outcome.
[[noreturn]] MOVENEXT_NOINLINE inline void throw_error(void* bits, holds kind) {
  if (kind != holds::observed_error) fail<std::logic_error>(empty_task_message);
  const borrowed_error held{adopt_error(bits)};
  rethrow(held.error);
}

MOVENEXT_BEGIN_TAGGED_UNION

// How a function ended: with a value or with an exception. The low bits of its end's address hold a
// tag, also where a pointer has four bytes.
template <class T> class alignas(alignof(boxed<T>) < 8 ? 8 : alignof(boxed<T>)) outcome {
public:
  MOVENEXT_INLINE outcome() noexcept {
  } // NOLINT(modernize-use-equals-default): the union would delete it.
  MOVENEXT_INLINE
  outcome(outcome&& other) noexcept(std::is_nothrow_move_constructible_v<boxed<T>>) {
    take_over(other);
  }
  outcome& operator=(outcome&&) = delete;
  MOVENEXT_INLINE ~outcome() { destroy(); }

  MOVENEXT_INLINE holds kind() const noexcept { return kind_; }
  MOVENEXT_INLINE bool has_error() const noexcept {
    return kind_ == holds::error || kind_ == holds::observed_error;
  }

  // These four need an empty outcome.
  template <class... From> MOVENEXT_INLINE void set_value(From&&... from) {
    if constexpr (is_word<T> && sizeof(boxed<T>) < sizeof(void*)) {
      // It will be copied as a whole word, and such a load has to wait for a narrower store.
      [[maybe_unused]] const boxed<T> value(std::in_place, std::forward<From>(from)...);
      shared_state_base* bits = nullptr;
      if constexpr (!std::is_empty_v<boxed<T>>)
        std::memcpy(static_cast<void*>(&bits), static_cast<const void*>(&value), sizeof value);
      state_ = bits;
    } else {
      ::new (place{&value_}) boxed<T>(std::in_place, std::forward<From>(from)...);
    }
    kind_ = holds::value;
  }
  // If making the value throws, that exception becomes the outcome.
  template <class... From> void try_set_value(From&&... from) noexcept {
    MOVENEXT_TRY { set_value(std::forward<From>(from)...); }
    MOVENEXT_CATCH_ALL { set_error(current_exception()); }
  }
  MOVENEXT_INLINE void set_elsewhere(shared_state_base* state) noexcept {
    state_ = state;
    kind_ = holds::elsewhere;
  }
  // Leaves `other` empty. If moving the value throws, that exception becomes the outcome.
  MOVENEXT_INLINE void take_over(outcome& other) noexcept {
    kind_ = swap_in(other.kind_, holds::nothing);
    if (!is_word<T> && MOVENEXT_LIKELY(kind_ == holds::value)) {
      MOVENEXT_TRY { ::new (place{&value_}) boxed<T>(std::move(other.value_)); }
      MOVENEXT_CATCH_ALL {
        kind_ = holds::nothing;
        set_error(current_exception());
      }
      other.value_.~boxed();
    } else {
      state_ = other.state_; // Moves an exception_ptr too.
    }
  }

  // Replaces a value, which a throwing destructor can leave behind.
  MOVENEXT_INLINE void set_error(error_ptr error) noexcept {
    set_error(bare_error(std::move(error)));
  }
  MOVENEXT_INLINE void set_error(bare_outcome error) noexcept {
    if (kind_ == holds::value) value_.~boxed();
    adopt(error);
  }

  // Needs an empty outcome.
  MOVENEXT_INLINE void adopt(bare_outcome from) noexcept {
    state_ = static_cast<shared_state_base*>(from.bits);
    kind_ = from.kind;
  }
  // Leaves the outcome empty, and its contents to the caller.
  MOVENEXT_INLINE bare_outcome release() noexcept {
    return {state_, swap_in(kind_, holds::nothing)};
  }

  MOVENEXT_INLINE void clear() noexcept {
    destroy();
    kind_ = holds::nothing;
  }

  MOVENEXT_INLINE shared_state_base* state() const noexcept { return state_; }
  const error_ptr& peek_error() const noexcept { return error_; }
  const error_ptr& observe_error() noexcept {
    kind_ = holds::observed_error;
    return error_;
  }

  // Leaves the outcome empty.
  error_ptr take_error() noexcept {
    error_ptr error = std::move(error_);
    kind_ = holds::nothing;
    return error;
  }

  // Throws unless there is a value.
  MOVENEXT_INLINE boxed<T>& checked() {
    if (MOVENEXT_UNLIKELY(kind_ != holds::value)) {
      if (kind_ == holds::error) kind_ = holds::observed_error;
      throw_error(state_, kind_);
    }
    return value_;
  }
  MOVENEXT_INLINE boxed<T>& value() noexcept { return value_; }
  MOVENEXT_INLINE decltype(auto) get() { return checked().get(); }
  MOVENEXT_INLINE T take() { return checked().take(); }

  // These two need a value, and leave the outcome empty.
  MOVENEXT_INLINE void end_value() noexcept {
    kind_ = holds::nothing;
    value_.~boxed();
  }
  MOVENEXT_INLINE T consume() {
    const rollback end([this]() MOVENEXT_INLINE_LAMBDA { end_value(); });
    return value_.take();
  }

private:
  MOVENEXT_INLINE void destroy() noexcept {
    if (kind_ == holds::value)
      value_.~boxed();
    else if (MOVENEXT_UNLIKELY(has_error()))
      drop_error(state_, kind_);
  }

  union {
    boxed<T> value_;
    error_ptr error_;
    shared_state_base* state_;
  };
  holds kind_ = holds::nothing;
};

// The end of an awaiter's `pass_error` when there is one.
template <class T> MOVENEXT_INLINE bool pass_on(bare_outcome error, outcome<T>& into) noexcept {
  into.set_error(error);
  return true;
}

// An outcome that is sure to be empty, or to hold a word, when its scope ends.
template <class T> union kept_outcome {
  MOVENEXT_INLINE kept_outcome() noexcept : value() {}
  MOVENEXT_INLINE ~kept_outcome() {} // NOLINT(modernize-use-equals-default)
  outcome<T> value;
};

MOVENEXT_END_TAGGED_UNION

} // namespace movenext::detail
