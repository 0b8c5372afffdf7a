// Timers, pools and blocked threads are all inside a simulation, and a seed replays exactly.
// RUN: %lower_and_run -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror | FileCheck %s
// RUN: %gxx -O2 %t.lowered.cpp -o %t.optimised && %t.optimised | diff - %t.gcc.out
// RUN: %clangxx -fsanitize=thread %t.lowered.cpp -o %t.races && %t.races threads | FileCheck %s --check-prefix=THREADS
#include <movenext/simulation.hpp>

#include <cstdio>
#include <filesystem>
#include <set>
#include <string>
#include <thread>

using namespace movenext;
using namespace std::chrono_literals;

struct stopwatch {
  long seconds() const { return (now() - start) / 1s; }
  const std::chrono::steady_clock::time_point start = now();
};

[[async]] task<> keep_time() {
  const stopwatch watch;
  for (int hour = 0; hour < 30 * 24; ++hour) await delay(1h);
  std::printf("a month: %d\n", now() - watch.start == 720h);

  const stopwatch limits;
  channel<int> silent(1);
  try {
    await with_timeout(silent.receive(), 30s);
  } catch (const timeout_error &) {
    std::printf("wait: %ld\n", limits.seconds());
  }
  try {
    await with_timeout([](auto token) { return delay(1h, token); }, 10s);
  } catch (const timeout_error &) {
    std::printf("call: %ld\n", limits.seconds());
  }
  await with_timeout(delay(1s), 2s);
  std::printf("in time: %ld\n", limits.seconds());
}
// CHECK:      a month: 1
// CHECK-NEXT: wait: 30
// CHECK-NEXT: call: 40
// CHECK-NEXT: in time: 41

[[async]] task<> poll() {
  const stopwatch watch;
  const cancellation_source source;
  const cancellation_source linked = cancellation_source::linked(source.token());
  source.cancel_after(5s);
  await delay(5s - 1ns);
  std::printf("before: %d\n", linked.is_cancellation_requested());
  await delay(1ns);
  std::printf("at: %d\n", linked.is_cancellation_requested());

  const cancellation_source busy;
  busy.cancel_after(1h);
  await run([token = busy.token()] { while (!token.is_cancellation_requested()) {} });
  std::printf("spun on a token: %ld\n", watch.seconds());

  await delay(1s);
  const task<> timer = delay(4s);
  while (!timer.is_completed()) await yield();
  std::printf("spun on a timer: %ld\n", watch.seconds());

  while (watch.seconds() < 7200) {}
  std::puts("spun on the clock");
}
// CHECK-NEXT: before: 0
// CHECK-NEXT: at: 1
// CHECK-NEXT: spun on a token: 3605
// CHECK-NEXT: spun on a timer: 3610
// CHECK-NEXT: spun on the clock

[[async]] task<int> nap() {
  await delay(1min);
  return await run([] { return 7; });
}

void report(const char *where, const stopwatch &watch) {
  std::printf("%s: %ld, %s\n", where, watch.seconds(), scheduler::current() ? "context" : "none");
}

[[async]] task<> wander() {
  const stopwatch watch;
  await delay(1s).configure_await(false);
  report("left", watch);
  await yield();
  await delay(1s);
  report("still away", watch);
}

[[async]] task<> use_threads() {
  const stopwatch watch;
  await wander();
  report("back", watch);
  await run(long_running, [&] { nap().get(), report("blocked", watch); });
  await run([&] { std::printf("default pool: %d\n", default_pool().owns_this_thread()); });
  {
    thread_pool own(3);
    await run(own, [&] { std::printf("own pool: %d\n", own.owns_this_thread()); });
    run(own, [&] { report("queued", watch); }).forget();
  }
  std::printf("nested loop: %d\n", event_loop().run(nap));
  report("after the loop", watch);
  std::printf("nested simulation: %d\n", simulation(2).run(nap));
  report("after the simulation", watch);
  try {
    [] { nap().get(); }();
  } catch (const deadlock_error &) {
    std::puts("the context must not block");
  }
}
// CHECK-NEXT: left: 1, none
// CHECK-NEXT: still away: 2, none
// CHECK-NEXT: back: 2, context
// CHECK-NEXT: blocked: 62, none
// CHECK-NEXT: default pool: 1
// CHECK-NEXT: own pool: 1
// CHECK-NEXT: queued: 62, none
// CHECK-NEXT: nested loop: 7
// CHECK-NEXT: after the loop: 122, context
// CHECK-NEXT: nested simulation: 7
// CHECK-NEXT: after the simulation: 122, context
// CHECK-NEXT: the context must not block

[[async]] task<> take_turn(char name, int way, std::string &order) {
  if (way == 0) await yield();
  if (way == 1) await delay(1s);
  if (way == 2) await run([] {});
  order += name;
}

std::string order_of(unsigned seed, int way, char last = 'c') {
  std::string order;
  simulation(seed).run([&] {
    std::vector<task<>> all;
    for (char name = 'a'; name <= last; ++name) all.push_back(take_turn(name, way, order));
    return when_all(std::move(all));
  });
  return order;
}

void race() {
  const auto step = [](unsigned seed) { return order_of(seed, 0, 'z') + order_of(seed, 1, 'z'); };
  std::string there;
  std::thread other([&] { there = step(1) + step(2); });
  const std::string here = step(1) + step(2);
  other.join();
  std::printf("on two threads: %d\n", here == there);
  std::printf("real pool: %d\n", run([] { return default_pool().owns_this_thread(); }).get());
  std::printf("real clock: %d\n", std::chrono::abs(now() - std::chrono::steady_clock::now()) < 1h);
}
// THREADS:      on two threads: 1
// THREADS-NEXT: real pool: 1
// THREADS-NEXT: real clock: 1

int main(int count, char **) {
  if (count > 1) {
    simulation().run(nap);
    race();
    return 0;
  }
  simulation(1).run(keep_time);
  simulation(1).run(poll);
  simulation(1).run(use_threads);

  for (int way = 0; way < 3; ++way) {
    std::set<std::string> orders;
    for (unsigned seed = 0; seed < 100; ++seed) orders.insert(order_of(seed, way));
    std::printf("%zu orders, and %s\n", orders.size(), order_of(42, way, 'j').c_str());
  }
  // CHECK-NEXT: 6 orders, and dbchegifja
  // CHECK-NEXT: 6 orders, and cjhdgibeaf
  // CHECK-NEXT: 6 orders, and bdgfhcaeij

  simulation twice(3);
  const auto first = twice.run([] { return delay(9s).then([](task<>) { return now(); }); });
  std::printf("time goes on: %d\n", twice.run([] { return now(); }) == first);
  try {
    twice.run([] { return run([] { throw std::runtime_error("thrown"); }); });
  } catch (const std::runtime_error &error) {
    std::puts(error.what());
  }
  // CHECK-NEXT: time goes on: 1
  // CHECK-NEXT: thrown

  const std::filesystem::directory_iterator threads("/proc/self/task");
  std::printf("threads: %td\n", std::distance(begin(threads), end(threads)));
  // CHECK-NEXT: threads: 1
}
