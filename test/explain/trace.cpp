// RUN: env CXX=clang++-22 %movenext run %s --trace -- -fsanitize=thread -Wall -Wextra -Werror \
// RUN:   2>&1 | FileCheck %s
//
// RUN: env CXX=g++ %movenext run %s --trace=%t.json -- -Wall -Wextra -Wshadow -Wno-comment -Werror 2>&1 \
// RUN:   | FileCheck %s --check-prefix=QUIET
// RUN: %python %S/Inputs/chrome_trace.py %t.json | FileCheck %s --check-prefix=CHROME
// QUIET-NOT: [trace]
// QUIET: between
// QUIET-NOT: [trace]
//
// Without the flag, nothing of tracing is in the program.
// RUN: %movenext %s --no-line-directives | %gxx -E -x c++ - | not grep -E 'namespace movenext::trace|trace_step'
#include <movenext/async.hpp>

#include <cstdio>
#include <thread>

using movenext::task;

// Resumes the function on another thread, and to its end, before the first has left `move_next`.
struct overtake {
  bool is_completed() const { return false; }
  void on_completed(movenext::continuation next) const { std::thread(next).join(); }
  void get_result() const {}
};

[[async]] task<int> inner() {
  await overtake{};
  return 1;
}

[[async]] task<int> outer() {
  await movenext::completed_task();
  return await inner();
}

[[async]] task<> fails() { throw 1; } // movenext: allow(async-without-await)

[[async]] task<> passes_on() { await fails(); }

int main() {
  outer().get();
  // CHECK:      thread 1 start   state -1 line [[#OUTER:@LINE-11]] outer#1{{$}}
  // CHECK-NEXT: thread 1 ready   state  0 line [[#OUTER+1]]        outer#1 (did not pause)
  // CHECK-NEXT: thread 1 start   state -1 line [[#OUTER-5]]        inner#2
  // CHECK-NEXT: thread 1 suspend state  0 line [[#OUTER-4]]        inner#2
  // CHECK-NEXT: thread 1 suspend state  1 line [[#OUTER+2]]        outer#1
  // CHECK-NEXT: thread 2 resume  state  1 line [[#OUTER+2]]        outer#1
  // CHECK-NEXT: thread 2 resume  state  0 line [[#OUTER-4]]        inner#2
  // CHECK-NEXT: thread 2 end     state -2 line [[#OUTER-2]]        inner#2
  // CHECK-NEXT: thread 2 end     state -2 line [[#OUTER+3]]        outer#1

  std::puts("between");
  // CHECK-NEXT: between

  task<> failed = passes_on();
  // CHECK-NEXT: start   {{.*}} passes_on#3
  // CHECK-NEXT: start   {{.*}} fails#4
  // CHECK-NEXT: throw   {{.*}} fails#4
  // CHECK-NEXT: ready   {{.*}} passes_on#3
  // CHECK-NEXT: forward {{.*}} passes_on#3
  // CHECK-NOT: {{.}}
  return failed.exceptions().size() == 1 ? 0 : 1;
}

// CHROME:      thread 1: outer start..suspend
// CHROME-NEXT: thread 1: did not pause
// CHROME-NEXT: thread 1: inner start..suspend
// CHROME-NEXT: thread 2: outer resume..end
// CHROME-NEXT: thread 2: inner resume..end
// CHROME-NEXT: thread 1: passes_on start..forward
// CHROME-NEXT: thread 1: fails start..throw
// CHROME-NEXT: thread 1: did not pause
// CHROME-NEXT: arrows: [(1, 2), (1, 2)]
