// The timer, the UART and two LEDs of an LM3S6965.
#pragma once

#include <cstdint>

// The program defines these two.
extern "C" void systick_handler();
extern "C" void uart_handler();

namespace hardware {

inline volatile std::uint32_t &at(std::uintptr_t address) {
  return *reinterpret_cast<volatile std::uint32_t *>(address);
}

constexpr std::uintptr_t systick = 0xE000E010, interrupt_enable = 0xE000E100;
constexpr std::uintptr_t uart = 0x4000C000, port_f = 0x40025000;

// Calls `systick_handler` every millisecond.
inline void start_timer() {
  at(systick + 4) = 12'000 - 1;
  at(systick) = 7;
}

// Calls `uart_handler` while `has_byte()`.
inline void start_uart() {
  at(uart + 0x38) = 1U << 4;
  at(interrupt_enable) = 1U << 5;
}
inline bool has_byte() { return (at(uart + 0x18) & 1U << 4) == 0; }
inline char read_byte() { return static_cast<char>(at(uart)); }

inline void write(const char *text) {
  for (; *text; ++text) {
    while (at(uart + 0x18) & 1U << 5) {
    }
    at(uart) = static_cast<unsigned char>(*text);
  }
}

inline void start_leds() { at(port_f + 0x400) = 3; }
inline void toggle_led(unsigned number) { at(port_f + 0x3FC) = at(port_f + 0x3FC) ^ 1U << number; }

} // namespace hardware
