// The processor: any Cortex-M, from the M0 up.
#pragma once

#include <cstdint>

namespace movenext::detail::processor {

using mask_state = std::uint32_t;

inline mask_state mask_interrupts() noexcept {
  mask_state before;
  asm volatile("mrs %0, primask\n\tcpsid i" : "=r"(before) : : "memory");
  return before;
}

inline void restore_interrupts(mask_state before) noexcept {
  asm volatile("msr primask, %0" : : "r"(before) : "memory");
}

inline std::uintptr_t active_interrupt() noexcept {
  std::uintptr_t number;
  asm volatile("mrs %0, ipsr" : "=r"(number));
  return number;
}

// A pending interrupt ends the wait even while it is masked.
inline void wait_for_interrupt() noexcept { asm volatile("dsb\n\twfi" : : : "memory"); }

// Through semihosting, which a debugger or an emulator answers. Without one it is a hard fault.
inline void print_and_stop(const char* message) noexcept {
  const auto call = [](std::uintptr_t operation, std::uintptr_t argument) {
    asm volatile("mov r0, %0\n\tmov r1, %1\n\tbkpt 0xab"
                 :
                 : "r"(operation), "r"(argument)
                 : "r0", "r1", "memory");
  };
  constexpr std::uintptr_t write_string = 4, exit = 0x18, run_time_error = 0x20023;
  call(write_string, reinterpret_cast<std::uintptr_t>(message));
  call(write_string, reinterpret_cast<std::uintptr_t>("\n"));
  call(exit, run_time_error);
}

inline void print(const char*) noexcept {}

} // namespace movenext::detail::processor
