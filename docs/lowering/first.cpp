// One await. Try: movenext run first.cpp --trace
#include <movenext/async.hpp>

#include <cstdio>

using movenext::task;

[[async]] task<int> add(int base, task<int>& input) {
  int value = await input;
  return base + value;
}

int main() {
  movenext::task_source<int> source;
  task<int> input = source.get_task();

  task<int> late = add(40, input);
  std::puts("add has returned, and its task is unfinished");
  source.set_result(2);
  std::printf("%d\n", late.get());

  std::printf("%d\n", add(100, input).get());
}
