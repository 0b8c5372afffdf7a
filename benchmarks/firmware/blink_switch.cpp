// blink_async.cpp, written by hand.
#include "hardware.hpp"

namespace {

volatile unsigned ticks;

struct Blinker {
  unsigned led, period, until = 0;
  enum { toggling, sleeping } state = toggling;

  void step() {
    switch (state) {
    case sleeping:
      if (static_cast<int>(ticks - until) < 0) return;
      [[fallthrough]];
    case toggling:
      hardware::toggle_led(led);
      until = ticks + period;
      state = sleeping;
    }
  }
} blinkers[] = {{0, 100}, {1, 250}};

} // namespace

extern "C" void systick_handler() { ticks = ticks + 1; }

int main() {
  hardware::start_leds();
  hardware::start_timer();
  for (;;) {
    for (Blinker &blinker : blinkers) blinker.step();
    asm volatile("wfi");
  }
}
