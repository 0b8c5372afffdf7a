// What the other two forms of examples/firmware share: a buffer for the UART, and the commands.
#pragma once

#include "hardware.hpp"

#include <string_view>

inline volatile unsigned ticks;
inline unsigned blinks[2];

inline bool has_passed(unsigned time) { return static_cast<int>(ticks - time) >= 0; }

// The interrupt writes, and the program reads.
struct Received {
  volatile char bytes[32];
  volatile unsigned head, tail;

  bool empty() const { return head == tail; }
  char pop() {
    const char byte = bytes[head % sizeof bytes];
    head = head + 1;
    return byte;
  }
  void fill() {
    while (hardware::has_byte()) {
      const char byte = hardware::read_byte();
      if (tail - head == sizeof bytes) continue;
      bytes[tail % sizeof bytes] = byte;
      tail = tail + 1;
    }
  }
};
inline Received received;

struct Line {
  char text[16];
  std::size_t size = 0;

  bool is(std::string_view word) const { return std::string_view(text, size) == word; }
  void add(char byte) {
    if (size < sizeof text) text[size++] = byte;
  }
};

inline void write_number(unsigned number) {
  if (number >= 10) write_number(number / 10);
  const char digit[] = {static_cast<char>('0' + number % 10), '\0'};
  hardware::write(digit);
}

// Returns false for `quit`.
inline bool answer(const Line &line) {
  if (line.is("ping")) {
    hardware::write("pong\n");
  } else if (line.is("blinks")) {
    write_number(blinks[0]);
    hardware::write(" ");
    write_number(blinks[1]);
    hardware::write("\n");
  } else if (!line.is("quit")) {
    hardware::write("what?\n");
  }
  return !line.is("quit");
}

inline void start_hardware() {
  hardware::start_leds();
  hardware::start_timer();
  hardware::start_uart();
}
