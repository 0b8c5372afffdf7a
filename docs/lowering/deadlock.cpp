// Why does blocking on a loop deadlock?
#include <movenext/async.hpp>

#include <cstdio>

using movenext::task;

// begin: puzzle
[[async]] task<int> answer() {
  await movenext::yield(); // The rest of the function is now in the loop's queue.
  return 42;
}

[[async]] int main() {
  task<int> pending = answer();
  try {
    std::printf("get: %d\n", pending.get());
  } catch (const movenext::deadlock_error&) {
    std::puts("get: deadlock_error");
  }
  std::printf("await: %d\n", await pending);
}
// end: puzzle
