// A destructor that throws undoes a `return`. Its value is destroyed even if the function then pauses.
// RUN: %lower_and_run | FileCheck %s
// RUN: %movenext %s --compact -o %t.compact.cpp && %clangxx %t.compact.cpp -o %t && %t | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <utility>

using movenext::task;

struct Counted {
  static inline int alive = 0;
  explicit Counted(int from) : value(from) { ++alive; }
  Counted(Counted &&other) noexcept : value(other.value) { ++alive; }
  ~Counted() { --alive; }
  int value;
};

struct Thrower {
  ~Thrower() noexcept(false) { throw 0; }
};

[[async]] task<> rest() { await movenext::yield(); }

[[async]] task<Counted> undone(bool fused) {
  try {
    const Thrower thrower;
    return Counted(1);
  } catch (int) {
  }
  fused ? await rest() : await movenext::yield();
  return Counted(2);
}

[[async]] int main() {
  for (const bool fused : {false, true}) {
    task<Counted> kept = undone(fused);
    int sum = (await std::move(kept)).value;
    kept = {};
    sum += (await undone(fused)).value;
    std::printf("%d, %d alive\n", sum, Counted::alive);
  }
  // CHECK-COUNT-2: 4, 0 alive
}
