// The processor, when firmware is tested on a host. Each other thread stands for an interrupt.
#pragma once

#include <movenext/port/system.hpp>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

namespace movenext::detail::processor {

using mask_state = bool; // Whether they were masked.

inline std::atomic<bool> is_masked{false};
inline thread_local bool has_masked = false;
inline thread_local signal_mask signals_before;

inline mask_state mask_interrupts() noexcept {
  if (has_masked) return true;
  signals_before = signal_mask::all().apply();
  while (is_masked.exchange(true, std::memory_order_acquire)) sleep_nanoseconds(1000);
  has_masked = true;
  return false;
}

inline void restore_interrupts(mask_state before) noexcept {
  if (before) return;
  has_masked = false;
  is_masked.store(false, std::memory_order_release);
  signals_before.apply();
}

inline std::uintptr_t active_interrupt() noexcept {
  static thread_local const bool is_main = is_surely_main_thread();
  return is_main ? 0 : reinterpret_cast<std::uintptr_t>(&is_main);
}

// Needs them masked, and lets them in for a moment.
inline void wait_for_interrupt() noexcept {
  restore_interrupts(false);
  sleep_nanoseconds(100'000);
  mask_interrupts();
}

inline void print(const char* message) noexcept { std::fprintf(stderr, "%s\n", message); }

inline void print_and_stop(const char* message) noexcept {
  print(message);
  std::abort();
}

} // namespace movenext::detail::processor
