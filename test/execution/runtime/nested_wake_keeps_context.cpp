// A function that is woken at any depth of nested resumptions keeps its own loop, and does not join an inner one.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <vector>
#include <unistd.h>
using movenext::task;
using namespace std::chrono_literals;
movenext::task_source<> signal_;
std::vector<movenext::task_source<>> gate;
[[async]] task<> victim() {
  await signal_.get_task();
  await movenext::delay(2ms);
}
void innermost() {
  signal_.set_result();
  movenext::event_loop().run([] { return movenext::delay(1ms); });
}
[[async]] task<> stage(std::size_t i) {
  await gate[i].get_task();
  i + 1 < gate.size() ? gate[i + 1].set_result() : innermost();
}
int main() {
  alarm(120);
  for (std::size_t depth = 1; depth <= 40; ++depth) {
    signal_ = movenext::task_source<>(), gate = std::vector<movenext::task_source<>>(depth);
    task<> finished, patience;
    const std::size_t first = movenext::event_loop().run([&] {
      finished = victim(), patience = movenext::delay(60s);
      for (std::size_t i = 0; i < depth; ++i) stage(i).forget();
      gate[0].set_result();
      return movenext::when_any(finished, patience);
    });
    if (first != 0) return std::printf("at depth %zu, the victim never finished\n", depth), 1;
  }
  std::puts("ok");
}
