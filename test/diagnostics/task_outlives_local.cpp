// RUN: %verify %s
#include "Inputs/common.hpp"

[[async]] task<> count(int& total) {
  await step();
  ++total; // note: 'count' uses it here
}
[[async]] void fire(int& total) {
  await yield();
  ++total;
}
[[async]] task<> read_first(const int& n) {
  use(n);
  await step();
}
task<> background;
void pump();
void quiet() {}

void forgotten() {
  int total = 0;         // note: 'total' is declared here
  count(total).forget(); // warning: [-Wtask-outlives-local]
  quiet();
}
void fired(int total) { fire(total); }              // warning: can go on using 'total'
void stored(int total) { background = count(total); } // warning: can go on using 'total'
void captured(int total) {
  run([&] { ++total; }).forget(); // warning: the lambda can go on using 'total'
}
[[async]] task<> only_sleeps() {
  int total = 0;
  count(total).forget(); // warning: can go on using
  await delay(1s);
}
[[async]] task<> early_return(bool failed) {
  int total = 0;
  auto counting = count(total); // warning: on every path
  if (failed) return;
  await counting;
}
[[async]] task<> in_loop() {
  std::vector<task<>> all;
  for (int index = 0; index < 3; ++index)
    all.push_back(run([&] { use(index); })); // warning: can go on using 'index'
  await when_all(std::move(all));
}
[[async]] task<> endless(task_group& group) {
  for (;;) {
    int total = 0;
    group.add(count(total)); // warning: can go on using
  }
  await step();
}

[[async]] task<> awaited(std::vector<int> totals) {
  int total = 0;
  auto counting = count(total);
  await step();
  await counting;

  std::vector<task<>> all;
  for (int& one : totals) all.push_back(count(one));
  for (auto& one : all) await one;

  task_group group;
  for (int index = 0; index < 3; ++index) group.add(count(total));
  await group.join();
}
[[async]] task<> in_finally() {
  int total = 0;
  auto counting = count(total);
  {
    if (chance()) return;
  } [[finally]] {
    await counting;
  }
}
[[async]] task<> polled() {
  int total = 0;
  fire(total);
  while (total == 0) await yield();
}
void driven() {
  int total = 0;
  fire(total);
  pump();
}
void not_kept(int total, int& callers) {
  read_first(total).forget();
  run([total] { use(total); }).forget();
  count(callers).forget();
}
