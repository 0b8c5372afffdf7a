// Firmware that is tested on a PC, with exceptions left on and time that passes at once.
// RUN: %firmware host -O1 -DMOVENEXT_NO_HEAP -Wnon-virtual-dtor
#include "test_board.hpp"

[[async]] task<> late() { await with_timeout(delay(1h), 1ms); }

[[async]] task<> in_group() {
  task_group group;
  group.add(late());
  group.add(delay(1h, group.token()));
}

[[async]] int main() {
  try {
    await in_group();
  } catch (const timeout_error&) {
    CHECK(lap() == 1ms);
    return 0;
  }
  return 1;
}
