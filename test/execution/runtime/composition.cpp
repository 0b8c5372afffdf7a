// The combinators, locks and channels, as async functions use them.
// RUN: %lower_and_run | FileCheck %s
// RUN: %movenext %s -o %t.threads.cpp -- -std=c++17
// RUN: %clangxx -fsanitize=thread %t.threads.cpp -o %t.threads && %t.threads | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

using movenext::cancellation_token;
using movenext::task;
using namespace std::chrono_literals;

[[async]] task<int> afterTurns(int turns) {
  for (int turn = 0; turn < turns; ++turn) await movenext::yield();
  if (turns == 7) throw std::runtime_error("seven");
  return turns;
}

[[async]] task<> untilCancelled(cancellation_token token) {
  {
    await movenext::delay(1h, token);
  }
  [[finally]] {
    await movenext::yield();
    std::puts("wound up");
  }
}

[[async]] task<> produce(movenext::channel<std::string> &out) {
  for (int index = 0; index < 3; ++index) await out.send(std::to_string(index));
  out.close();
}

[[async]] int main() {
  const auto [two, one] = await movenext::when_all(afterTurns(2), afterTurns(1));
  std::printf("all: %d %d\n", two, one);
  // CHECK: all: 2 1

  task<int> slow = afterTurns(5), fast = afterTurns(1);
  std::printf("any: %zu\n", await movenext::when_any(slow, fast));
  const movenext::shared_task<int> shared = slow.share();
  std::printf("loser: %d\n", await shared + await shared);
  // CHECK-NEXT: any: 1
  // CHECK-NEXT: loser: 10

  std::vector<task<int>> tasks;
  for (const int turns : {3, 1}) tasks.push_back(afterTurns(turns));
  auto each = movenext::when_each(std::move(tasks));
  while (auto finished = await each.next()) std::printf("each: %d\n", await *finished);
  // CHECK-NEXT: each: 1
  // CHECK-NEXT: each: 3

  movenext::task_group group;
  group.add(untilCancelled(group.token()));
  group.add(afterTurns(7));
  try {
    await group.join();
  } catch (const std::runtime_error &error) {
    std::printf("group: %s\n", error.what());
  }
  // CHECK-NEXT: wound up
  // CHECK-NEXT: group: seven

  try {
    await movenext::with_timeout(untilCancelled, 1ms);
  } catch (const movenext::timeout_error &) {
    std::puts("late");
  }
  // CHECK-NEXT: wound up
  // CHECK-NEXT: late

  movenext::async_mutex mutex;
  int total = 0;
  await movenext::for_each_async(std::vector<int>(50, 2), 8, [&] [[async]] (int item) -> task<> {
    const auto guard = await mutex.lock();
    const int before = total;
    total = await movenext::run([=] { return before + item; });
  });
  std::printf("total: %d\n", total);
  // CHECK-NEXT: total: 100

  movenext::channel<std::string> items(0);
  task<> producer = produce(items);
  std::string received;
  while (const auto item = await items.receive()) received += *item;
  await producer;
  std::printf("channel: %s\n", received.c_str());
  // CHECK-NEXT: channel: 012
}
