// What becomes of [[finally]] when a task is never completed?
#include <movenext/async.hpp>

#include <cstdio>

using movenext::task;

// begin: puzzle
[[async]] task<> wait_for(const char* name, task<> input) {
  try {
    await input;
  } catch (const movenext::broken_promise&) {
    std::printf("%s: broken_promise\n", name);
  }
  [[finally]] {
    std::printf("%s: finally\n", name);
  }
}

int main() {
  {
    movenext::task_source<> dropped;
    wait_for("dropped", dropped.get_task()).forget();
  }
  static auto* kept = new movenext::task_source<>; // Never set, and never destroyed.
  wait_for("kept", kept->get_task()).forget();
  std::puts("main ends");
}
// end: puzzle
