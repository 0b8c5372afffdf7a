// blink_async.cpp with C++20 coroutines, whose frames come from the heap.
#include "detached.hpp"
#include "hardware.hpp"

#include <coroutine>

namespace {

volatile unsigned ticks;

struct Sleeper {
  unsigned until = 0;
  std::coroutine_handle<> resume;
} sleepers[2];

struct Sleep {
  Sleeper &sleeper;
  unsigned length;

  static bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> next) const { sleeper = {ticks + length, next}; }
  static void await_resume() {}
};

Detached blink(unsigned led, unsigned period) {
  for (;;) {
    hardware::toggle_led(led);
    co_await Sleep{sleepers[led], period};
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
