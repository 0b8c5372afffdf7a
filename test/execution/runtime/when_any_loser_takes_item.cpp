// A receive that loses a when_any and is dropped takes no item, whether it was still waiting or had finished.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <unistd.h>
using movenext::task;
[[async]] task<> select(movenext::channel<int>& a, movenext::channel<int>& b, int& got) {
  for (;;) {
    auto x = a.receive(), y = b.receive();
    if (!(await movenext::when_any(x, y) == 0 ? await x : await y)) return;
    ++got;
  }
}
bool keeps_items(bool filled_first) {
  movenext::channel<int> a(100), b(100);
  const auto fill = [&] { for (int i = 0; i < 50; ++i) a.try_send(1), b.try_send(1); };
  int got = 0;
  if (filled_first) fill();
  task<> t = select(a, b, got);
  if (!filled_first) fill();
  a.close(), b.close(), t.get();
  while (a.try_receive() || b.try_receive()) ++got;
  if (got != 100) std::printf("%s losers: sent 100, got %d. ", filled_first ? "Finished" : "Waiting", got);
  return got == 100;
}
int main() {
  alarm(120);
  const bool waiting = keeps_items(false), finished = keeps_items(true);
  if (!waiting || !finished) return 1;
  std::puts("ok");
}
