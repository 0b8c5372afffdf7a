// A timer interrupts at ever different instructions, and sends, cancels and resumes each time.
// Nothing is lost, doubled or reordered, and no memory leaks.
// REQUIRES: cortex-m
// RUN: %firmware m0 -Os -DMOVENEXT_NO_HEAP -ffreestanding
// RUN: %if slow %{ %firmware m3 -O0 -DMOVENEXT_NO_HEAP && %firmware m3 -O2 %}
#define OWN_CLOCK
#include "test_board.hpp"

constexpr int rounds = 5000;
auto* const systick = reinterpret_cast<volatile unsigned*>(0xE000E010);

volatile int ticks, sent;
channel<int, 3> items;
continuation waiting;
cancellation_source* volatile to_cancel;

std::chrono::nanoseconds movenext::board::now() { return std::chrono::milliseconds(ticks); }

extern "C" void systick_handler() {
  static unsigned seed = 1;
  seed = seed * 1664525 + 1013904223;
  systick[1] = 1500 + (seed >> 19);
  ticks = ticks + 1;
  if (seed & 1U << 16 && sent < rounds && items.try_send(int{sent})) sent = sent + 1;
  if (seed & 1U << 17 && waiting) std::exchange(waiting, {})();
  if (seed & 1U << 18 && to_cancel) to_cancel->cancel();
}

struct next_tick {
  bool is_completed() const { return false; }
  void on_completed(continuation next) const {
    const interrupt_lock masked;
    waiting = next;
  }
  void get_result() const {}
};

bool is_over;
int timeouts, cancellations, wakes;

[[async]] task<> consume() {
  for (int expected = 0; expected < rounds;) {
    cancellation_source source;
    to_cancel = &source;
    const auto item = await with_timeout(items.receive(source.token()), 1ms).as_result();
    to_cancel = nullptr;
    timeouts += item.error() == task_error::timeout;
    cancellations += item.error() == task_error::canceled;
    if (item) CHECK(*item == expected++);

    auto raced = items.receive();
    auto patience = delay(1ms);
    if (await when_any(raced, patience) == 0) CHECK(await raced == expected++);
  }
  is_over = true;
}

[[async]] task<> follow_ticks() {
  for (; !is_over; ++wakes) await next_tick{};
}

// Keeps the processor inside the runtime, where the interrupts are to land.
[[async]] task<> keep_busy() {
  while (!is_over) await yield();
}

[[async]] int main() {
  systick[1] = 2000;
  systick[0] = 7;
  await when_all(consume(), follow_ticks(), keep_busy());
  CHECK(timeouts > 0 && cancellations > 0 && wakes > 0);
}
