// A deadlock names the paused functions, and no way of ending leaks them.
// RUN: %lower_and_run | FileCheck %s
// RUN: %movenext %s --no-fusion -o %t.unfused.cpp -- -std=c++17
// RUN: %clangxx -O2 %t.unfused.cpp -o %t.unfused && %t.unfused | FileCheck %s
#include <movenext/async.hpp>
#include <movenext/simulation.hpp>

#include <cstdio>
#include <thread>

using namespace movenext;
using namespace std::chrono_literals;

template <class Start> void attempt(Start start) {
  try {
    simulation(5).run(start);
    std::puts("finished");
  } catch (const deadlock_error &error) {
    std::puts(error.what());
  }
}

struct noisy {
  ~noisy() { std::printf("~%s\n", name); }
  const char *name;
};

// CHECK:      ~second
// CHECK-NEXT: ~first
// CHECK-NEXT: ~bank
// CHECK-NEXT: deadlock in the simulation with seed 5
// CHECK-NEXT: 2 chains:
// CHECK-NEXT: #0 transfer at {{.*}}ending.cpp:[[@LINE+6]]
// CHECK-NEXT: #1 bank at {{.*}}ending.cpp:[[@LINE+11]]
[[async]] task<> transfer(const char *name, async_mutex &from, async_mutex &to) {
  const noisy local{name};
  const auto one = await from.lock();
  await delay(1s);
  const auto other = await to.lock();
}

[[async]] task<> bank() {
  const noisy local{"bank"};
  async_mutex a, b;
  await when_all(transfer("first", a, b), transfer("second", b, a));
}

// CHECK-NEXT: deadlock
// CHECK-NEXT: 1 chain:
// CHECK-NEXT: #0 take at {{.*}}ending.cpp:[[@LINE+3]]
// CHECK-NEXT: #1 ask at {{.*}}ending.cpp:[[@LINE+4]]
// CHECK-NEXT: set afterwards
[[async]] task<int> take(task_source<int> &source) { return await source.get_task(); }
[[async]] task<int> ask(task_source<int> &source) {
  return 1 + await take(source);
}

// CHECK-NEXT: deadlock
// CHECK-NEXT: 1 chain:
// CHECK-NEXT: #0 park at {{.*}}ending.cpp:[[@LINE+8]]
// CHECK-NEXT: ~parked
struct parking {
  bool is_completed() const { return false; }
  void on_completed(continuation next) const { place = next; }
  void get_result() const {}
  continuation &place;
};
[[async]] task<> park(continuation &place) { const noisy local{"parked"}; await parking{place}; }

// CHECK-NEXT: deadlock
// CHECK-NEXT: 1 chain:
// CHECK-NEXT: #0 await_other at {{.*}}ending.cpp:[[@LINE+5]]
// CHECK-NEXT: #1 await_other at {{.*}}ending.cpp:[[@LINE+4]]
task<> pair[2]; // They can never be freed.
[[async]] task<> await_other(int other) {
  await yield();
  await pair[other];
}

template <class Wait> [[async]] task<> linger(const char *name, int &owners, Wait wait) {
  const noisy local{name};
  const std::shared_ptr<void> share(nullptr, [&](void *) { --owners; });
  try {
    await wait();
  } catch (...) {
    std::puts("no handler runs");
  }
}

[[async]] task<> tick() {
  for (;;) await delay(7s).configure_await(false);
}

[[async]] task<> leave_behind() {
  const auto owners = std::make_unique<int>();
  static channel<int> empty(0), full(0);
  const task_source<> source;
  linger("receive", *owners, [] { return empty.receive(); }).forget();
  linger("send", *owners, [] { return full.send(1); }).forget();
  linger("never", *owners, [] { return delay(std::chrono::hours::max()); }).forget();
  await source.get_task();
}

[[async]] task<> leave_timers() {
  static int owners;
  linger("timeout", owners, [] { return with_timeout(tick(), 1h); }).forget();
  linger("blocked", owners, [] { return run(long_running, [] { tick().get(); }); }).forget();
  await delay(1min);
  linger("queued", owners, [] { return run([] { std::puts("no work starts"); }); }).forget();
}

[[async]] task<> escape() {
  struct to_thread : parking {
    void on_completed(continuation next) const { std::thread(next).join(); }
  };
  continuation unused;
  await to_thread{{unused}};
}

int main() {
  attempt(bank);
  task_source<int> source;
  attempt([&] { return ask(source); });
  source.set_result(1);
  std::puts("set afterwards");

  continuation parked;
  attempt([&] { return park(parked); });
  parked();

  attempt([] {
    pair[0] = await_other(1), pair[1] = await_other(0);
    return delay(std::chrono::hours::max());
  });

  attempt(leave_behind);
  // CHECK-NEXT: ~never
  // CHECK-NEXT: ~send
  // CHECK-NEXT: ~receive
  // CHECK-NEXT: deadlock
  // CHECK-NEXT: 1 chain:
  // CHECK-NEXT: #0 leave_behind
  // CHECK-NEXT: 3 chains:
  // CHECK-NEXT: #0 linger

  attempt(leave_timers);
  // CHECK-DAG:  ~queued
  // CHECK-DAG:  ~blocked
  // CHECK-DAG:  ~timeout
  // CHECK-NEXT: finished

  // A function that a real thread has ended is not among the paused.
  attempt([] { return escape().then([](task<>) { return delay(std::chrono::hours::max()); }); });
  // CHECK-NEXT: deadlock
  // CHECK-NOT:  chain
}
