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

using Texts = std::vector<std::string>;

[[async]] task<> fill(Texts& texts, std::size_t index) {
  await hop();
  texts.at(index) += "filled";
}

template <class Result> [[async]] task<Result> gathered(int way) {
  Texts first(1, "first:"), second(1, "second:");
  movenext::task_group outer;
  outer.add(fill(second, 0));
  {
    movenext::task_group inner;
    inner.add(fill(first, 0));
    if (way == 0) return first;
    if (way == 1) return Texts{first[0]};
  }
  if (way == 2) return second;
  {
    return second;
  }
  [[finally]] { await hop(); }
}

[[async]] task<> returned_local_is_complete() {
  for (const int way : {0, 2, 3}) note((await gathered<Texts>(way)).at(0));
  note((await gathered<Texts>(1)).at(0) == (pauses ? "first:" : "first:filled") ? "early" : "wrong");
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
  EXPECT(returned_local_is_complete(), "first:filled second:filled second:filled early");
  return mismatches;
}
