// A task_group's tasks end before the function leaves the group's scope.
// RUN: %lower_and_run -Wall -Wextra -Werror

#include "Inputs/events.hpp"

using namespace std::chrono_literals;
using namespace std::string_literals;

[[async]] task<> work(const Plain& local) {
  await movenext::delay(1ms);
  note("used:" + local.name);
}
[[async]] task<> until_canceled(movenext::cancellation_token token) {
  { await movenext::delay(1h, token); }
  [[finally]] {
    await hop();
    note("stopped");
  }
}
[[async]] task<> fail() {
  await hop();
  throw "fault"s;
}

[[async]] task<> falls_off() {
  Plain local("local");
  movenext::task_group group;
  group.add(work(local));
}

[[async]] task<> exception_skips_join() {
  Plain local("local");
  movenext::task_group group;
  group.add(work(local));
  await movenext::from_canceled();
  await group.join();
}

[[async]] task<> exception_cancels() {
  movenext::task_group group;
  group.add(until_canceled(group.token()));
  throw "own"s;
}

[[async]] task<int> fault_replaces_result() {
  movenext::task_group group;
  group.add(until_canceled(group.token()));
  group.add(fail());
  return 1;
}

[[async]] task<> fault_is_taken_once() {
  movenext::task_group group;
  group.add(fail());
  try {
    await group.join();
  } catch (const std::string& text) {
    note("caught:" + text);
  }
}

[[async]] task<> exception_beats_fault() {
  movenext::task_group group;
  group.add(fail());
  throw "own"s;
}

[[async]] task<> join_is_pending() {
  task<> joining;
  {
    Plain local("local");
    movenext::task_group group;
    group.add(work(local));
    joining = group.join();
  }
  await joining;
}

[[async]] task<> set_by(task<> signal) {
  await signal;
  note("late");
}
[[async]] task<> detached() {
  movenext::task_source<> signal;
  {
    movenext::task_group group;
    group.detach();
    group.add(set_by(signal.get_task()));
  }
  note("left");
  signal.set_result();
  await movenext::yield();
}

int main() {
  movenext::set_unobserved_exception_handler(
      [](std::exception_ptr error) { note("unobserved:" + Res::text_of(error)); });
  EXPECT(falls_off(), "used:local ~local");
  EXPECT(exception_skips_join(), "used:local ~local throws:canceled");
  EXPECT(exception_cancels(), "stopped throws:own");
  EXPECT(fault_replaces_result(), "stopped throws:fault");
  EXPECT(fault_is_taken_once(), "caught:fault");
  EXPECT(exception_beats_fault(), "unobserved:fault throws:own");
  EXPECT(join_is_pending(), "used:local ~local");
  EXPECT(detached(), "left late");
  return mismatches;
}
