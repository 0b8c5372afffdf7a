// RUN: %verify %s
#include "Inputs/common.hpp"

#include <condition_variable>
#include <mutex>
#include <shared_mutex>

std::mutex m, other;
std::shared_mutex readers;
std::condition_variable signal_;

[[async]] task<> each_kind() {
  {
    std::lock_guard lock(m); // note: 'lock' is declared here
    await step();            // error: use 'movenext::async_mutex'
    await step();
  }
  {
    std::unique_lock<std::mutex> lock(m);
    signal_.wait(lock);
    await step(); // error: holds a thread's lock
  }
  {
    std::scoped_lock lock(m, other);
    if (chance()) await step(); // error: holds a thread's lock
  }
  if (auto lock = std::shared_lock(readers); chance()) await step(); // error: holds
}

[[async]] task<> locked_again() {
  std::unique_lock lock(m, std::defer_lock);
  await step();
  lock.lock();
  await step(); // error: holds
}
[[async]] task<> locked_by_the_loop() {
  std::unique_lock lock(m, std::defer_lock);
  while (chance()) {
    await step(); // error: holds
    lock.lock();
  }
}
[[async]] task<> one_branch() {
  std::unique_lock lock(m);
  if (chance()) lock.unlock();
  await step(); // error: holds
}
[[async]] task<> in_handler() {
  std::lock_guard lock(m);
  try {
    use(1);
  } catch (...) {
    await step(); // error: holds
  }
}
template <class Mutex> [[async]] task<> generic(Mutex& mutex) {
  std::lock_guard<Mutex> lock(mutex);
  await step(); // error: holds
}
auto started = generic(m); // note: instantiation of 'generic'

[[async]] task<> scoped() {
  for (;;) {
    await step();
    std::lock_guard lock(m);
    if (chance()) break;
  }
  await step();
  std::lock_guard last(m);
}
[[async]] task<> unlocked() {
  std::unique_lock lock(m);
  while (chance()) {
    lock.unlock();
    await step();
    lock.lock();
  }
}
[[async]] task<> same_condition(bool slow) {
  std::unique_lock lock(m);
  if (slow) lock.unlock();
  if (slow) await step();
}
[[async]] task<> unlocked_by_finally() {
  std::unique_lock lock(m);
  do {
    { if (chance()) break; } [[finally]] { lock.unlock(); }
  } while (false);
  await step();
}
void consume(std::unique_lock<std::mutex>);
[[async]] task<> given_away() {
  std::unique_lock lock(m);
  consume(std::move(lock));
  await step();
}
[[async]] task<> in_lambda() {
  await run([] { std::lock_guard lock(m); });
}
std::mutex& pick(int);
[[async]] task<> awaited_first(async_mutex& fair) {
  auto guard = await fair.lock();
  std::lock_guard lock(pick(await number()));
}
struct NoMutex {
  void lock() {}
  void unlock() {}
};
[[async]] task<> not_of_a_thread(NoMutex& none) {
  std::lock_guard lock(none);
  await step();
}
