// Resumptions do not pile up on the stack, even without optimisation.
// RUN: %lower_and_run | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>

using movenext::task;

constexpr int million = 1'000'000;

[[async]] task<int> readyLoop() {
  int sum = 0;
  for (int index = 0; index < million; ++index) sum += await movenext::from_result(1);
  return sum;
}

[[async]] task<int> plusOne(task<int> before) { return await before + 1; }

[[async]] void takeTurn(movenext::async_mutex &mutex, int &turns) {
  const auto guard = await mutex.lock();
  ++turns;
}

int main() {
  std::printf("ready: %d\n", readyLoop().get());
  // CHECK: ready: 1000000

  const movenext::task_source<int> first;
  task<int> last = first.get_task();
  for (int index = 0; index < million; ++index) last = plusOne(std::move(last));
  first.set_result(0);
  std::printf("chain: %d\n", last.get());
  // CHECK-NEXT: chain: 1000000

  movenext::async_mutex mutex;
  int turns = 0;
  auto held = mutex.try_lock();
  for (int index = 0; index < million; ++index) takeTurn(mutex, turns);
  held.release();
  std::printf("mutex: %d\n", turns);
  // CHECK-NEXT: mutex: 1000000
}
