// A function with no context does not adopt the event_loop that happens to wake it, and so outlives that loop.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <atomic>
#include <cstdio>
#include <unistd.h>
using movenext::task;
[[async]] task<> consume(movenext::channel<int>& c, std::atomic<int>& got) {
  while (await c.receive()) ++got;
}
int main() {
  alarm(120);
  movenext::channel<int> c(8);
  std::atomic<int> got{0};
  task<> consumer;
  movenext::run([&] { consumer = consume(c, got); }).get();
  movenext::event_loop().run([&] { return c.send(1); });
  c.send(2).get(), c.send(3).get(), c.close();
  consumer.get();
  if (got != 3) return std::printf("got %d of 3\n", +got), 1;
  std::puts("ok");
}
