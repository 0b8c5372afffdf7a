// What becomes of a paused function when its event loop is destroyed?
#include <movenext/async.hpp>

#include <cstdio>

using movenext::task;

// begin: puzzle
struct Local {
  ~Local() { std::puts("destructor"); }
};

[[async]] task<> wait_for(task<> input) {
  Local local;
  {
    await input;
  }
  [[finally]] {
    std::puts("finally");
  }
}

int main() {
  movenext::task_source<> reply;
  task<> waiting;
  movenext::event_loop().run([&] {
    waiting = wait_for(reply.get_task());
    return movenext::completed_task();
  });
  std::puts("the loop is gone");
  reply.set_result();
  std::puts(waiting.status() == movenext::task_status::canceled ? "canceled" : "not canceled");
}
// end: puzzle
