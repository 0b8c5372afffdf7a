// A backtrace is safe while other threads time out, win races and finish the siblings of its task.
//
// RUN: %movenext %s -o %t.cpp
// RUN: %clangxx -O1 -g -fsanitize=thread %t.cpp -o %t && %t | FileCheck %s
// RUN: %gxx -g %sanitize %t.cpp -o %t && %t | FileCheck %s
// CHECK: reached main

#include <movenext/async.hpp>

#include <atomic>
#include <cstdio>
#include <cstring>

using namespace movenext;

std::atomic<bool> reached_main{false};

[[async]] task<> walk(int times, std::shared_ptr<task_source<>> ended = nullptr) {
  await run([] {}).configure_await(false);
  for (int count = 0; count < times; ++count) {
    const std::vector<async_frame> frames = async_backtrace();
    if (std::strcmp(frames.back().function, "main") == 0) reached_main = true;
  }
  if (ended) ended->set_result();
}

[[async]] task<> compete(int turn) {
  const auto ended = std::make_shared<task_source<>>();
  try {
    await with_timeout(walk(200, ended), std::chrono::microseconds(turn % 100));
  } catch (const timeout_error &) {
  }
  await ended->get_task();

  task<> slow = walk(200), quick = walk(turn % 50);
  await when_any(slow, quick);
  await when_all(std::move(slow), walk(20), std::move(quick));

  task_group group;
  group.add(walk(20));
  group.add(walk(50));
  await group.join();
}

[[async]] int main() {
  for (int turn = 0; turn < 300; ++turn) await compete(turn);
  if (reached_main) std::puts("reached main");
}
