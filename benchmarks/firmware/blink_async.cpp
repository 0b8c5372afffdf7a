// Two blinkers with an awaiter of their own, and no loop of the runtime's.
#include "hardware.hpp"

#include <movenext/async.hpp>

namespace {

volatile unsigned ticks;

struct Sleeper {
  unsigned until = 0;
  movenext::continuation resume;
} sleepers[2];

struct Sleep {
  Sleeper &sleeper;
  unsigned length;

  static bool is_completed() { return false; }
  void on_completed(movenext::continuation next) const { sleeper = {ticks + length, next}; }
  static void get_result() {}
};

[[async, movenext::frames(2)]] void blink(unsigned led, unsigned period) {
  for (;;) {
    hardware::toggle_led(led);
    await Sleep{sleepers[led], period};
  }
}

} // namespace

extern "C" void systick_handler() { ticks = ticks + 1; }

int main() {
  hardware::start_leds();
  hardware::start_timer();
  blink(0, 100);
  blink(1, 250);
  for (;;) {
    for (const Sleeper &sleeper : sleepers)
      if (static_cast<int>(ticks - sleeper.until) >= 0) sleeper.resume();
    asm volatile("wfi");
  }
}
