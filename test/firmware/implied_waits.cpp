// The waits that the source does not spell out come with the frames too, and need no spare memory.
// RUN: %firmware host -DMOVENEXT_NO_HEAP -fno-exceptions -DMOVENEXT_SPARE_BYTES=4096
#include "test_board.hpp"

#include <sys/wait.h>
#include <unistd.h>

struct Flush {
  task<> dispose_async() { return delay(1ms); }
};
struct Millisecond {
  auto get_awaiter() const { return delay(1ms).configure_await(true); }
};
void take(cancellation_source = {}) {}
[[async]] stream<int> numbers() {
  await emit(1);
  await emit(2);
}

[[async]] task<> group() {
  task_group tasks;
  tasks.add(delay(1ms));
}
[[async]] task<> local() { [[maybe_unused]] Flush one; }
[[async]] task<> parameter(Flush) {}
[[async]] task<> array() { [[maybe_unused]] Flush several[2]; }
[[async]] task<> awaiter() { await Millisecond(); }
[[async]] task<> sources() {
  cancellation_source several[3];
  await delay(1ms, several[0].token());
}
[[async]] task<> by_default() {
  take();
  await yield();
}
[[async]] task<> items() {
  stream<int> source = numbers();
  while (await source.next()) {}
}

// One function's rooms would serve the next, so each has a process of its own.
int main() {
  for (task<> (*test)() : {group, local, +[] { return parameter({}); }, array, awaiter, sources,
                           by_default, items}) {
    if (fork() == 0) {
      event_loop().run(test);
      return spare_bytes_used() != 0;
    }
    int status = 0;
    wait(&status);
    CHECK(status == 0);
  }
}
