// An awaiter that only refers to a task passes on that task's failure.
// RUN: %firmware host -DMOVENEXT_NO_HEAP -fno-exceptions
#include "test_board.hpp"

[[async]] task<> waiting() {
  task<> late = with_timeout(delay(1h), 1ms);
  await late.configure_await(false);
}

[[async]] int main() { CHECK((await waiting().as_result()).error() == task_error::timeout); }
