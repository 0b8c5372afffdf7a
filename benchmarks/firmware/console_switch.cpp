// examples/firmware, written by hand.
#include "console.hpp"

namespace {

struct Blinker {
  unsigned led, period, until = 0;

  void step() {
    if (!has_passed(until)) return;
    hardware::toggle_led(led);
    ++blinks[led];
    until = ticks + period;
  }
} blinkers[] = {{0, 100}, {1, 250}};

struct Console {
  enum { idle, in_line } state = idle;
  unsigned until = 0;
  Line line{};

  // Returns false at the end.
  bool step() {
    while (!received.empty()) {
      switch (state) {
      case idle:
        line.size = 0;
        state = in_line;
        [[fallthrough]];
      case in_line:
        until = ticks + 500;
        const char byte = received.pop();
        if (byte != '\n' && byte != '\r') {
          line.add(byte);
          break;
        }
        state = idle;
        if (!answer(line)) return false;
      }
    }
    if (state == in_line && has_passed(until)) {
      state = idle;
      hardware::write("timeout\n");
    }
    return true;
  }
} console;

} // namespace

extern "C" void systick_handler() { ticks = ticks + 1; }
extern "C" void uart_handler() { received.fill(); }

int main() {
  start_hardware();
  while (console.step()) {
    for (Blinker &blinker : blinkers) blinker.step();
    asm volatile("wfi");
  }
}
