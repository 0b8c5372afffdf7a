// A trace names the line that an exception comes from.
// RUN: env CXX=g++ %movenext run %s --trace -- -Wall -Wextra -Werror 2> %t
// RUN: grep -E '^.trace.* (throw|forward) ' %t | FileCheck %s
#include <movenext/async.hpp>

#include <string>

using movenext::completed_task, movenext::task;

[[async]] task<int> fails(int way) {
  await completed_task();
  if (way == 0) {
    ++way;
    throw way; // CHECK: throw {{.*}} line [[#@LINE]] fails
  }
  switch (way) {
  default:
    break;
  case 1:
    throw 1; // CHECK-NEXT: throw {{.*}} line [[#@LINE]] fails
  }
  try {
    throw 0;
  } catch (int) {
  }
  way += way != 2 ? 0 : throw 2;    // CHECK-NEXT: throw {{.*}} line [[#@LINE]] fails
  if (way == 3) way = std::stoi(""); // CHECK-NEXT: throw {{.*}} line [[#@LINE]] fails
  switch (way) {
  case 4:
    await completed_task();
    [[fallthrough]];
  case 5: {
    throw 4; // CHECK-NEXT: throw {{.*}} line [[#@LINE]] fails
  }
    [[finally]] {
      await completed_task();
      ++way;
    }
  }
  return way;
}

// CHECK-NEXT: throw {{.*}} fails
[[async]] task<> passes_on() {
  await fails(0); // CHECK-NEXT: forward {{.*}} line [[#@LINE]] passes_on
}

int main() {
  for (int way = 0; way < 5; ++way) static_cast<void>(fails(way).exceptions());
  static_cast<void>(passes_on().exceptions());
}
