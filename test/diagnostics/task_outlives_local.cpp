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
  count(total).forget(); // error: [-Wtask-outlives-local]
  quiet();
}
void fired(int total) { fire(total); }              // error: can go on using 'total'
void stored(int total) { background = count(total); } // error: can go on using 'total'
void captured(int total) {
  run([&] { ++total; }).forget(); // error: the lambda can go on using 'total'
}
[[async]] task<> only_sleeps() {
  int total = 0;
  count(total).forget(); // warning: can go on using
  await delay(1s);
}
[[async]] task<> early_return(bool failed) {
  int total = 0;
  auto counting = count(total); // error: on every path
  if (failed) return;
  await counting;
}
[[async]] task<> in_loop() {
  std::vector<task<>> all;
  for (int index = 0; index < 3; ++index)
    all.push_back(run([&] { use(index); })); // error: can go on using 'index'
  await when_all(std::move(all));
}
[[async]] task<> endless(task_group& group) {
  for (;;) {
    int total = 0;
    group.add(count(total)); // error: can go on using
  }
  await step();
}

void discarded(int total) {
  count(total); // warning: this task is not awaited // error: can go on using 'total'
}
void spawn(int& total) { count(total).forget(); }
void spawned(int total) { spawn(total); } // error: 'count' can go on using 'total'
[[async]] task<> greet(const std::string& name) {
  await step();
  use(name);
}
void spawn_greeting(const std::string& name) { greet(name).forget(); }
void spawned_with_temporary() { spawn_greeting("Ada"); } // error: this temporary 'std::string'

// These paths may never be taken, or the task may end on them.
[[async]] task<> same_condition(int total, bool wanted) {
  task<> counting = completed_task();
  if (wanted) counting = count(total); // warning: on every path
  if (!wanted) return;
  await counting;
}
[[async]] task<> waits_on_condition(int total, bool slow) {
  auto counting = count(total); // warning: on every path
  if (slow) await counting;
}
[[async]] task<> never_pauses(int& total) { total = await from_result(1); }
void ended_at_once(int total) { never_pauses(total).forget(); } // warning: can go on using
void pool_waits(int total) {
  thread_pool pool(1);
  run(pool, [&] { ++total; }).forget(); // warning: can go on using
}
void allowed(int total) { fire(total); } // movenext: allow(task-outlives-local)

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
