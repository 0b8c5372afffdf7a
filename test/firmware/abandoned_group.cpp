// A member whose object is gone waits for its group, with no heap and no exceptions.
// RUN: %firmware host -DMOVENEXT_NO_HEAP -fno-exceptions -DMOVENEXT_SPARE_BYTES=4096
#include "test_board.hpp"

bool has_local = false, has_used_local = false;

struct Local {
  Local() { has_local = true; }
  ~Local() { has_local = false; }
};

[[async]] task<> slow() {
  await delay(2ms);
  has_used_local = has_local;
}

struct Device : async_owner {
  [[async]] task<> serve() {
    const Local local;
    task_group group;
    group.add(slow());
    group.add(delay(1h, group.token()));
    await delay(1ms);
  }
};

[[async]] int main() {
  task<> serving = Device().serve();
  await delay(3ms);
  CHECK(serving.status() == task_status::canceled && has_used_local && !has_local);
}
