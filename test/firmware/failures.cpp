// Without exceptions, a failure also passes through the awaiters that only stand for a task.
// RUN: %firmware host -DMOVENEXT_NO_HEAP -fno-exceptions %sanitize
#include "test_board.hpp"

[[async]] task<> configured() {
  task<> late = with_timeout(delay(1h), 1ms);
  await late.configure_await(false);
}

int ports_closed;
struct Port {
  [[async]] task<> dispose_async() {
    ++ports_closed;
    await with_timeout(delay(1h), 1ms);
  }
};

[[async]] task<> with_ports() { [[maybe_unused]] Port ports[3]; }

[[async]] int main() {
  CHECK((await configured().as_result()).error() == task_error::timeout);
  CHECK((await with_ports().as_result()).error() == task_error::timeout && ports_closed == 3);
}
