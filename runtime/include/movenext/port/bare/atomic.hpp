// An atomic variable for one core. It masks interrupts, since the M0 has no atomic exchange.
#pragma once

#include <movenext/port/bare/interrupts.hpp>

#include <atomic>

namespace movenext::detail {

template <class T> class atomic {
  using order = std::memory_order;

public:
  constexpr atomic(T value = {}) noexcept : value_(value) {}
  atomic(const atomic&) = delete;
  atomic& operator=(const atomic&) = delete;

  MOVENEXT_INLINE T load(order = {}) const noexcept {
    if constexpr (sizeof(T) > sizeof(void*)) {
      const interrupt_lock masked;
      return value_;
    }
    const T seen = value_;
    std::atomic_signal_fence(std::memory_order_acquire);
    return seen;
  }

  MOVENEXT_INLINE void store(T value, order = {}) noexcept {
    if constexpr (sizeof(T) > sizeof(void*)) return void(exchange(value));
    std::atomic_signal_fence(std::memory_order_release);
    value_ = value;
  }

  T exchange(T value, order = {}) noexcept {
    return update([value](T) { return value; });
  }
  T fetch_add(T amount, order = {}) noexcept {
    return update([amount](T seen) { return static_cast<T>(seen + amount); });
  }
  T fetch_sub(T amount, order = {}) noexcept {
    return update([amount](T seen) { return static_cast<T>(seen - amount); });
  }

  bool compare_exchange_strong(T& expected, T value, order = {}, order = {}) noexcept {
    const T wanted = expected;
    expected = update([=](T seen) { return seen == wanted ? value : seen; });
    return expected == wanted;
  }
  bool compare_exchange_weak(T& expected, T value, order = {}, order = {}) noexcept {
    return compare_exchange_strong(expected, value);
  }

private:
  template <class Change> MOVENEXT_INLINE T update(Change change) noexcept {
    const interrupt_lock masked;
    const T seen = value_;
    value_ = change(seen);
    return seen;
  }

  volatile T value_;
};

} // namespace movenext::detail
