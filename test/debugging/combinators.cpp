// async_backtrace() and async-bt go on through each combinator, and agree.
//
// RUN: %lower_and_run -Wall -Wextra -Wshadow -Werror | FileCheck %s
// RUN: %gxx -O2 -Wall -Wextra -Werror %t.lowered.cpp -o %t && %t | FileCheck %s
//
// The debugger needs no descriptions.
// RUN: %movenext %s -o %t.plain.cpp -- -DMOVENEXT_BACKTRACES=0
// DEFINE: %{debug} = gdb -batch -nx -x %source_dir/utils/gdb/async_bt.py -x %S/Inputs/chains.gdb %t
// RUN: %if gdb %{ %gxx -g %t.plain.cpp -o %t && %{debug} | FileCheck %s %}
// RUN: %if gdb %{ %clangxx -g %t.plain.cpp -o %t && %{debug} | FileCheck %s %}

#include <movenext/async.hpp>

#include <cstdio>

using namespace movenext;
using namespace std::chrono_literals;

__attribute__((noinline)) void show(const char *label) {
  std::printf("%s:", label);
  for (const async_frame &frame : async_backtrace()) std::printf(" %s", frame.function);
  std::printf(".\n");
}

[[async]] task<int> leaf(const char *label) {
  await yield();
  show(label);
  return 1;
}

[[async]] task<> all() {
  await when_all(leaf("first"), leaf("second"));
  // CHECK: first: leaf all main.
  // CHECK-NEXT: second: leaf all main.

  task<int> apart = leaf("apart");
  std::vector<task<int>> tasks;
  tasks.push_back(leaf("front"));
  tasks.push_back(from_result(1));
  tasks.push_back(with_timeout(leaf("nested"), 1h));
  tasks.push_back(leaf("back"));
  await when_all(std::move(tasks));
  await apart;
  // CHECK-NEXT: apart: leaf.
  // CHECK-NEXT: front: leaf all main.
  // CHECK-NEXT: nested: leaf all main.
  // CHECK-NEXT: back: leaf all main.
}

[[async]] task<> races() {
  task<int> one = leaf("any");
  task<> never = delay(1h);
  await when_any(one, never);
  await with_timeout(leaf("timeout"), 1h);
  await with_timeout([](cancellation_token) { return leaf("timed call"); }, 1h);
  // CHECK-NEXT: any: leaf races main.
  // CHECK-NEXT: timeout: leaf races main.
  // CHECK-NEXT: timed call: leaf races main.
}

[[async]] task<> calls() {
  await leaf("antecedent").then([](task<int>) {
    show("follower");
    return leaf("its task");
  });
  await completed_task().then([](task<>) { show("at once"); });
  // CHECK-NEXT: antecedent: leaf calls main.
  // CHECK-NEXT: follower: calls main.
  // CHECK-NEXT: its task: leaf calls main.
  // CHECK-NEXT: at once: calls main.

  await run(*scheduler::current(), [] {
    show("run");
    return leaf("its task");
  });
  // CHECK-NEXT: run: calls main.
  // CHECK-NEXT: its task: leaf calls main.
}

[[async]] task<> many() {
  task_group group;
  group.add(leaf("member"));
  group.add(leaf("other member"));
  await group.join();
  // CHECK-NEXT: member: leaf many main.
  // CHECK-NEXT: other member: leaf many main.

  await for_each_async(std::vector<const char *>{"item", "next item"}, 1, [](const char *label) {
    show("launch");
    return leaf(label);
  });
  // CHECK-NEXT: launch: many main.
  // CHECK-NEXT: item: leaf many main.
  // CHECK-NEXT: launch: many main.
  // CHECK-NEXT: next item: leaf many main.

  const shared_task<int> shared = leaf("shared").share();
  await shared;
  // CHECK-NEXT: shared: leaf many main.
}

[[async]] lazy_task<> later() {
  show("lazy start");
  await leaf("lazy");
}

[[async]] stream<int> numbers() {
  await yield();
  show("resumed");
  await emit(1);
  show("after emit");
  task<int> started = leaf("below");
  await emit(await started);
}

struct Immediate {
  bool is_completed() const { return false; }
  void on_completed(continuation next) const { next(); }
  void get_result() const {}
};

[[async]] task<> unpaused() {
  await Immediate();
  show("continued at once");
}

[[async]] task<> kinds() {
  await later();
  // CHECK-NEXT: lazy start: later kinds main.
  // CHECK-NEXT: lazy: leaf later kinds main.

  stream<int> items = numbers();
  while (await items.next()) {}
  // CHECK-NEXT: resumed: numbers kinds main.
  // CHECK-NEXT: after emit: numbers kinds main.
  // CHECK-NEXT: below: leaf numbers kinds main.

  task<> started = unpaused();
  await started;
  // CHECK-NEXT: continued at once: unpaused kinds main.

  std::vector<task<int>> tasks;
  tasks.push_back(leaf("each"));
  await when_each(std::move(tasks)).next();
  // CHECK-NEXT: each: leaf ??.
}

[[async]] int main() {
  await all();
  await races();
  await calls();
  await many();
  await kinds();
}
