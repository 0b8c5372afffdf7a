// The driver pauses a machine after `move_next` has returned. Nobody can tell.
// RUN: %lower_and_run -Wall -Wextra -Werror | FileCheck %s --match-full-lines
// RUN: %gxx -O2 -Wall -Wextra -Werror %t.lowered.cpp -o %t && %t | FileCheck %s --match-full-lines
// RUN: %movenext %s --compact --no-fusion -o %t.compact.cpp
// RUN: %clangxx -O2 %t.compact.cpp -o %t && %t | FileCheck %s --match-full-lines
#include <movenext/async.hpp>

#include <cstdio>
#include <exception>
#include <functional>
#include <stdexcept>
#include <utility>

using namespace movenext;

continuation parked;
async_local<int> mark;

struct park {
  bool is_completed() const { return false; }
  void on_completed(continuation next) const { parked = next; }
  void get_result() const {}
};
struct at_once : park {
  void on_completed(continuation next) const { next(); }
};
struct refusal : park {
  void on_completed(continuation) const { throw std::runtime_error("refused"); }
};
// Runs other code before it lets the function go on.
struct meanwhile : park {
  std::function<void()> act;
  void on_completed(continuation next) const {
    act();
    next();
  }
};

struct witness {
  ~witness() { std::printf("unwinding: %d\n", std::uncaught_exceptions()); }
};

[[async]] task<int> spin(int count) {
  int done = 0;
  for (; done < count; ++done) await at_once{};
  return done;
}

[[async]] stream<int> spinning_items() {
  for (int item = 0; item < 2; ++item) await emit(await spin(100'000));
}

[[async]] task<int> keeps_mark() {
  const int inherited = mark.get();
  mark.set(inherited + 1);
  await at_once{};
  await spin(2);
  return mark.get();
}

[[async]] task<> refused() { await refusal{}; }

[[async]] task<int> recovers() {
  int caught = 0;
  for (int round = 0; round < 100'000; ++round) {
    try {
      if (round % 1000 == 0) await refusal{};
      if (round % 1000 == 1) await refused();
      await at_once{};
    } catch (const std::runtime_error&) {
      ++caught;
    }
  }
  return caught;
}

[[async]] task<> watched() {
  const witness local;
  await refusal{};
}

[[async]] task<int> twice(bool parks) {
  if (parks) await park{};
  await at_once{};
  await at_once{};
  return 2;
}

[[async]] task<int> starts_others() {
  int sum = 0;
  await meanwhile{{}, [&] { sum += twice(false).get() + keeps_mark().get(); }};
  return sum;
}

[[async]] void is_canceled() { await from_canceled<void>(); } // movenext: allow(async-void-exception)

int main() {
  // CHECK: 1 1000000
  task<int> spun = spin(1'000'000);
  std::printf("%d %d\n", spun.is_completed(), spun.get());

  // CHECK-NEXT: 100000 100000
  stream<int> items = spinning_items();
  const int first = *items.next().get();
  std::printf("%d %d\n", first, *items.next().get());
  items.close().get();

  // CHECK-NEXT: 200
  std::printf("%d\n", recovers().get());

  // CHECK-NEXT: unwinding: 1
  // CHECK-NEXT: 1
  std::printf("%d\n", watched().status() == task_status::faulted);

  // The next call is likely to get the frame of the one that has just ended, inside its last turn.
  // CHECK-NEXT: 1
  task<bool> next = twice(true).then([](task<int>) { return twice(false).is_completed(); });
  std::exchange(parked, {})();
  std::printf("%d\n", next.get());

  // CHECK-NEXT: 6 5
  // CHECK-NEXT: 8 5
  mark.set(5);
  const int inner = keeps_mark().get();
  std::printf("%d %d\n", inner, mark.get());
  const int sum = starts_others().get();
  std::printf("%d %d\n", sum, mark.get());

  // CHECK-NEXT: still here
  is_canceled();
  std::puts("still here");
}
