// Nothing waits for ever behind other work on a pool. Each case hangs if it fails.
//
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx -O2 -Wall -Wextra -Werror %t.cpp -o %t && %t
// RUN: %clangxx -fsanitize=thread -Wall -Wextra -Werror %t.cpp -o %t.tsan && %t.tsan
#include <movenext/async.hpp>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <vector>

#include <unistd.h>

using namespace movenext;

thread_pool *pool;

template <class Condition> void blockUntil(Condition condition) {
  while (!condition()) std::this_thread::sleep_for(std::chrono::microseconds(100));
}

// Runs `start` as a job from a worker's own deque, where everything may run in place.
template <class Start> [[async]] task<> enter(Start start) {
  await run(*pool, [&] [[async]] () -> task<> { await start(); });
}
template <class Start> void onPool(std::size_t threads, Start start) {
  thread_pool own(threads);
  pool = &own;
  run(own, [&] { return enter(start); }).get();
}

std::atomic<int> missing;

[[async]] task<> forkUntilDone(int depth) {
  if (missing == 0 || depth == 0) return;
  task<> other = run(*pool, [=] { return forkUntilDone(depth - 1); });
  await forkUntilDone(depth - 1);
  await other;
}

[[async]] task<> forkForEver() { await run(*pool, [] { return forkUntilDone(100); }); }

[[async]] task<> takeTurns(int count) {
  while (count-- > 0) await switch_to(*pool);
  --missing;
}

[[async]] task<> pollByYielding() {
  while (missing > 0) await switch_to(*pool);
}

[[async]] task<> besideOthers() {
  missing = 102;
  for (int i = 0; i < 100; ++i) run(*pool, [] { --missing; }).forget();
  task<> yielding = takeTurns(100);
  std::thread outsider([] { run(*pool, [] { --missing; }).forget(); });
  await run(*pool, [] { return forkForEver(); });
  outsider.join();
  await yielding;
}

// The job is behind a thread that blocks, and the other thread is never idle.
template <auto Busy> [[async]] task<> behindBlockedThread() {
  missing = 1;
  std::atomic<bool> isBusy{false};
  task<> busy = run(*pool, [&] { return isBusy = true, Busy(); });
  blockUntil([&] { return isBusy.load(); });
  task<> job = run(*pool, [] { --missing; });
  blockUntil([] { return missing == 0; });
  await when_all(std::move(busy), std::move(job));
}

[[async]] task<> meet() {
  --missing;
  blockUntil([] { return missing == 0; });
  await completed_task();
}

[[async]] task<> meetOnPool() { await run(*pool, [] { return meet(); }); }

// Its task is built where that of a last call would be.
task<> meetInPlainFunction() {
  task<> first = meetOnPool();
  meet().get();
  return first;
}

std::mutex plainMutex;
[[async]] task<> lockPlainMutex() {
  await completed_task();
  const std::lock_guard<std::mutex> hold(plainMutex);
}
[[async]] task<> lockOnPool(int) { await run(*pool, [] { return lockPlainMutex(); }); }
struct Locked {
  int value() const { return 0; }
  std::lock_guard<std::mutex> hold{plainMutex};
};

// A callee must not run its job in place while its caller has more to do.
[[async]] task<> callersGoOn() {
  for (int round = 0; round < 20; ++round) {
    missing = 2;
    task<> first = meetOnPool(), second = meetOnPool();
    await when_all(std::move(first), std::move(second));
    missing = 2;
    await run(*pool, [] { return meetInPlainFunction(); });
    missing = 2;
    await run(*pool, [] [[async]] () -> task<> {
      await run(*pool, [] { return lockOnPool(Locked().value()); });
      await run(*pool, [] { return lockOnPool(0); });
      await meetInPlainFunction();
    });
  }
}

[[async]] task<> consume(channel<int> &items) {
  await items.receive();
  await meet();
}

[[async]] task<> lockThenMeet(async_mutex &mutex) {
  (await mutex.lock()).release();
  await meet();
}

// Whoever sends an item or lets go of a lock goes on beside the function that was waiting.
[[async]] task<> wakersGoOn() {
  missing = 2;
  channel<int> items(1);
  task<> consumer = consume(items);
  await switch_to(*pool);
  await items.send(1);
  await when_all(meet(), std::move(consumer));

  missing = 2;
  async_mutex mutex;
  auto guard = await mutex.lock();
  task<> waiter = lockThenMeet(mutex);
  await switch_to(*pool);
  guard.release();
  await when_all(meet(), std::move(waiter));

  // But one that has waited in this very piece of work still resumes inside the call.
  missing = 1;
  consumer = consume(items);
  await items.send(1);
  if (!consumer.is_completed()) std::abort();
  await consumer;
}

[[async]] task<> sendUntilDone(channel<int> &items, std::atomic<std::size_t> &senders) {
  ++senders;
  blockUntil([&] { return senders == pool->size(); });
  while (missing > 0) await items.send(1);
}

[[async]] task<> receiveMany(channel<int> &items) {
  for (int i = 0; i < 5000; ++i) await items.receive();
  --missing;
}

// There is a sender for each thread, and the channel is never full.
[[async]] task<> sendersGiveWay() {
  missing = 1;
  channel<int> items(SIZE_MAX);
  std::atomic<std::size_t> senders{0};
  std::vector<task<>> all;
  all.push_back(receiveMany(items));
  for (std::size_t i = 0; i < pool->size(); ++i)
    all.push_back(run(*pool, [&] { return sendUntilDone(items, senders); }));
  await when_all(std::move(all));
}

[[async]] task<> sendMany(channel<int> &items) {
  for (int i = 0; i < 5000; ++i) await items.send(i);
}

// But not for a caller that blocks, nor does a limit then take the item back or report it as late.
[[async]] task<> blockedSendersGoOn() {
  channel<int> items(SIZE_MAX);
  task<> waiting = run(*pool, [] {});
  for (int i = 0; i < 5000; ++i) items.send(i).get();
  sendMany(items).get();
  for (int i = 0; i < 5000; ++i) {
    run(*pool, [] {}).forget();
    await with_timeout(items.send(i), std::chrono::seconds(0));
  }
  for (int i = 0; i < 5000; ++i) items.send(i).forget();
  for (int i = 0; i < 20'000; ++i)
    if (items.try_receive() != i % 5000) std::abort();
  await waiting;
}

int main() {
  alarm(60);
  onPool(1, besideOthers);
  onPool(2, besideOthers);
  onPool(2, behindBlockedThread<pollByYielding>);
  onPool(2, behindBlockedThread<forkForEver>);
  onPool(2, callersGoOn);
  onPool(2, wakersGoOn);
  for (const std::size_t threads : {1, 2, 3}) {
    onPool(threads, sendersGiveWay);
    onPool(threads, blockedSendersGoOn);
  }
}
