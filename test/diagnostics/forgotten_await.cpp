// RUN: %verify %s
#include "Inputs/common.hpp"

lazy_task<> lazy();
task<task<>> nested();
void keep(task<>);

[[async]] task<> discarded() {
  step();                // warning: [-Wdiscarded-task] // fix: await step();
  if (chance()) step();  // warning: this task is not awaited // note: .forget()
  for (; chance(); step()) {} // warning: not awaited
  chance() ? step() : completed_task(); // warning: not awaited // warning: not awaited
  delay(1s);             // warning: not awaited
  lazy();                // warning: does nothing unless it is awaited
  yield();               // warning: does nothing unless it is awaited
  await nested();        // warning: not awaited
}
[[async]] stream<int> items() {
  emit(1); // warning: does nothing unless it is awaited // fix: await emit(1);
  await emit(2);
}
#define TWICE(statement) statement, statement
void plain() {
  TWICE(step()); // warning: not awaited
  step();  // warning: not awaited
  items(); // warning: never read
}

[[async]] task<> meant(task<>& member) {
  await step();
  step().forget();
  (void)step();
  keep(step());
  member = step();
  await ({ step(); });
  use(sizeof(step()));
}

[[async]] task<> unused(async_mutex& mutex) {
  auto started = number();   // warning: the task 'started' is never awaited
  auto guard = mutex.lock(); // warning: [-Wunused-task]
  auto cold = lazy();        // warning: never runs
  task<> assigned;           // warning: never awaited
  assigned = step();
  std::vector<task<>> all; // warning: the tasks in 'all' are never awaited
  all.push_back(step());
  task_group group;
  group.add(step());
  await step();
}

[[async]] task<> used() {
  auto awaited = step();
  auto captured = step();
  auto check = [&] { return captured.is_completed(); };
  [[maybe_unused]] auto marked = step();
  task<> empty;
  std::vector<task<>> all;
  all.push_back(step());
  await awaited;
  await when_all(std::move(all));
}
template <bool Waits> [[async]] task<> in_discarded_branch() {
  auto started = step();
  if constexpr (Waits) await started;
}
auto instance = in_discarded_branch<false>();
