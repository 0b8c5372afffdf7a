// A program that dies still leaves its trace, and a long run is cut short for the page.
// RUN: not %movenext run %s --trace=%t.json 2>&1 | FileCheck %s
// RUN: %python %S/Inputs/chrome_trace.py %t.json | FileCheck %s --check-prefix=CHROME
// CHECK: error: 'trace-crash' failed
// CHROME: thread 1: main unfinished
//
// RUN: %movenext explain %s --json --trace > %t.report
// RUN: grep -c '"thread": ' %t.report | FileCheck %s --check-prefix=EVENTS
// RUN: FileCheck %s --check-prefix=JSON < %t.report
// EVENTS: {{^}}10000{{$}}
// JSON: "exitStatus": -1
// JSON: "truncated": true
#include <movenext/async.hpp>

#include <cstdlib>

[[async]] int main() {
  for (int i = 0; i < 10100; ++i) await movenext::completed_task();
  std::abort();
}
