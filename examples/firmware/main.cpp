// Two LEDs blink while a console answers on the UART: `ping`, `blinks` or `quit`. A line that is
// left unfinished for half a second is dropped. There is no heap, and the processor sleeps between
// interrupts. `make run` starts it in QEMU.
#include "hardware.hpp"

#include <movenext/async.hpp>

#include <chrono>
#include <string_view>

using movenext::task;
using namespace std::chrono_literals;

namespace {

std::chrono::milliseconds uptime;
movenext::channel<char, 32> received;
unsigned blinks[2];

struct Line {
  char text[16];
  std::size_t size = 0;

  bool is(std::string_view word) const { return std::string_view(text, size) == word; }
};

[[async, movenext::frames(2)]] void blink(unsigned led, std::chrono::milliseconds period) {
  for (;;) {
    hardware::toggle_led(led);
    ++blinks[led];
    await movenext::delay(period);
  }
}

// A timeout ends this function, as an exception would.
[[async]] task<Line> read_line() {
  Line line;
  for (auto byte = await received.receive(); byte != '\n' && byte != '\r';) {
    if (byte && line.size < sizeof line.text) line.text[line.size++] = *byte;
    byte = await movenext::with_timeout(received.receive(), 500ms);
  }
  return line;
}

void write_number(unsigned number) {
  if (number >= 10) write_number(number / 10);
  const char digit[] = {static_cast<char>('0' + number % 10), '\0'};
  hardware::write(digit);
}

} // namespace

extern "C" void systick_handler() { ++uptime; }

extern "C" void uart_handler() {
  while (hardware::has_byte()) received.try_send(hardware::read_byte());
}

std::chrono::nanoseconds movenext::board::now() {
  const movenext::interrupt_lock masked; // It takes two loads.
  return uptime;
}

[[async]] int main() {
  hardware::start_leds();
  hardware::start_timer();
  hardware::start_uart();
  blink(0, 100ms);
  blink(1, 250ms);
  for (;;) {
    const auto line = await read_line().as_result();
    if (!line) {
      hardware::write("timeout\n");
    } else if (line->is("ping")) {
      hardware::write("pong\n");
    } else if (line->is("blinks")) {
      write_number(blinks[0]);
      hardware::write(" ");
      write_number(blinks[1]);
      hardware::write("\n");
    } else if (line->is("quit")) {
      return 0;
    } else {
      hardware::write("what?\n");
    }
  }
}
