// The system as the standard library shows it, with no signals and no `fork`. Windows adds a
// little. posix/system.hpp says what each name is for.
#pragma once

#include <movenext/port/config.hpp>

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <thread>

#if defined(_WIN32)
#include <movenext/port/windows/system.hpp>
#else
namespace movenext::detail {

inline bool is_surely_main_thread() noexcept { return is_only_thread(); }
inline void find_stack(std::uintptr_t&, std::uintptr_t&) noexcept {}
inline int allowed_cores() noexcept { return 0; }
inline void discard_pages(void*, std::size_t) noexcept {}

struct process_barrier {
  static bool enable() noexcept { return false; }
  static void pass() noexcept {}
};

} // namespace movenext::detail
#endif

namespace movenext::detail {

inline long online_cores() noexcept {
  return static_cast<long>(std::thread::hardware_concurrency());
}

inline bool has_address_sanitizer() noexcept {
#if defined(MOVENEXT_ADDRESS_SANITIZER)
  return true;
#else
  return false;
#endif
}

struct signal_mask {
  static signal_mask all() noexcept { return {}; }
  signal_mask apply() const noexcept { return {}; }
};

struct affinity {
  void capture() noexcept {}
  void apply() const noexcept {}
  int count() const noexcept { return allowed_cores(); }
};

inline void sleep_nanoseconds(long count) noexcept {
  std::this_thread::sleep_for(std::chrono::nanoseconds(count));
}

MOVENEXT_INLINE void relax_processor() noexcept {
  std::atomic_signal_fence(std::memory_order_seq_cst);
}

inline void ask_for_punctual_sleep() noexcept {}
inline void call_around_fork(void (*)(), void (*)(), void (*)()) noexcept {}

} // namespace movenext::detail
