// Waits on one long-lived shared_task that time out leave nothing behind.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <malloc.h>
#include <unistd.h>
using namespace movenext;
using namespace std::chrono_literals;

// The wait goes straight to with_timeout if that takes a shared_task, and else through a task of its own.
[[async]] task<> wait_for(shared_task<> event) { await event; }
template <class Shared> auto wait_briefly(Shared event, int) -> decltype(with_timeout(std::move(event), 1us)) {
  return with_timeout(std::move(event), 1us);
}
task<> wait_briefly(shared_task<> event, long) { return with_timeout(wait_for(event), 1us); }

[[async]] int main() {
  alarm(120);
  task_source<> leader;
  const shared_task<> elected = leader.get_task().share();
  long before = 0;
  for (int i = 0; i < 40000; ++i) {
    if (i == 2000) before = mallinfo2().uordblks;
    try {
      await wait_briefly(elected, 0);
      return 2;
    } catch (const timeout_error&) {
    }
  }
  const long growth = long(mallinfo2().uordblks) - before;
  leader.set_result();
  std::printf("heap grew %ld\n", growth);
  if (growth > 1 << 20) return 1;
  std::puts("ok");
}
