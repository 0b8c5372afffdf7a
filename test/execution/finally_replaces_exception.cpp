// An exception from a [[finally]] block replaces the pending exception, or the pending result.
// RUN: %lower_and_run | FileCheck %s
#include "conformance/case.hpp"

[[async]] task<Noisy> run(bool throws) {
  {
    if (throws) await hop_throw("first");
    return Noisy("result");
  }
  [[finally]] {
    await hop_throw("second");
  }
}

int main() {
  for (bool throws : {true, false}) {
    try {
      drive([&] { return run(throws); });
    } catch (const std::exception &error) {
      say(error.what());
    }
  }
}
// CHECK:      {{^}}second
// CHECK-NEXT: +result
// CHECK-NEXT: -result
// CHECK-NEXT: second
