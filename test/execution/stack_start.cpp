// A machine that starts on the stack behaves as any other when it moves to a frame, and one whose
// address is known does not move.
// RUN: %lower_and_run -O2 | FileCheck %s
// RUN: grep -v '^// [A-Z]' %t.lowered.cpp | FileCheck %s --check-prefix=TEXT
#include <movenext/async.hpp>

#include <cstdio>
#include <stdexcept>
#include <utility>

using movenext::task;

movenext::continuation parked;
const void *seen;

struct Park {
  enum { later, at_once, refuses } mode;
  int value;
  bool is_completed() const { return false; }
  void on_completed(movenext::continuation next) {
    if (mode == refuses) throw std::runtime_error("refused");
    ++value;
    mode == at_once ? next() : void(parked = next);
  }
  int get_result() const { return value; }
};

struct Watchful : Park {
  bool is_completed() const { return !(seen = this); }
  int get_result() const { return seen == this; }
};

// TEXT-LABEL: make_leaf_machine(
// TEXT: starts_on_the_stack
[[async]] task<int> leaf(int n, decltype(Park::mode) mode) { return n + await Park{mode, 10}; }

// TEXT-LABEL: task<int> root(
// TEXT: starts_on_the_stack
[[async]] task<int> root(decltype(Park::mode) mode) {
  int sum = 0;
  for (int i = 0; i < 3; ++i) sum += await leaf(i, mode);
  return sum;
}

// TEXT-LABEL: task<int> keeps_address(
// TEXT-NOT: starts_on_the_stack
[[async]] task<int> keeps_address(int n) {
  seen = &n;
  await Park{Park::later, 0};
  return seen == &n;
}

[[async]] task<int> watched() { return await Watchful{{Park::later, 0}}; }

// TEXT-LABEL: void show(
void show(const char *name, task<int> result) {
  while (parked) std::exchange(parked, {})();
  try {
    std::printf("%s %d\n", name, result.get());
  } catch (const std::exception &error) {
    std::printf("%s %s\n", name, error.what());
  }
}

int main() {
  show("later", root(Park::later));     // CHECK:      later 36
  show("at once", root(Park::at_once)); // CHECK-NEXT: at once 36
  show("throws", root(Park::refuses));  // CHECK-NEXT: throws refused
  show("address", keeps_address(1));    // CHECK-NEXT: address 1
  show("watched", watched());           // CHECK-NEXT: watched 1
}
