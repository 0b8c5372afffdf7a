// The runtime as a citizen of its process. Each argument names a case that needs a process to itself.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx -Wall -Wextra -Werror %t.cpp -o %t
// RUN: %t one-thread && %t signals && %t pinned-main && %t fork && %t no-memory && %t own-pool
// RUN: %t fork-loop && %t fork-twice && %t exit-on-pool && %t exit-long-running
// RUN: %t blocked-loop && %t blocked-loop-shared
// RUN: %t late-static | FileCheck %s --implicit-check-not=used
// CHECK: served
#include <movenext/async.hpp>

// The runtime's headers leave these names to the user.
namespace own {
int pause, link, signal;
}
[[maybe_unused]] static int unused() {
  using namespace own;
  return pause + link + signal;
}

#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <future>
#include <string>
#include <thread>
#include <vector>

#include <sys/wait.h>
#include <unistd.h>

using namespace movenext;
using namespace std::chrono_literals;

#define REQUIRE(condition) ((condition) ? void() : (std::puts(#condition), std::abort()))

std::atomic<bool> failing{false};
const std::thread::id mainThread = std::this_thread::get_id();

void *operator new(std::size_t size) {
  if (failing && std::this_thread::get_id() != mainThread) throw std::bad_alloc();
  return std::malloc(size);
}
void operator delete(void *block) noexcept { std::free(block); }
void operator delete(void *block, std::size_t) noexcept { std::free(block); }

long threadCount() {
  const std::filesystem::directory_iterator threads("/proc/self/task");
  return std::distance(begin(threads), end(threads));
}

[[async]] task<> tick(int &ticks) {
  for (;; ++ticks) await delay(1ms);
}

[[async]] task<> useTimers() {
  channel<int> items(0);
  const auto receive = [&](cancellation_token token) { return items.receive(token); };
  const auto compute = [](cancellation_token token) {
    for (;;) token.throw_if_cancellation_requested();
  };
  int timeouts = 0;
  for (int form = 0; form < 3; ++form) {
    try {
      if (form == 0) await with_timeout(items.receive(), 1ms);
      if (form == 1) await with_timeout(receive, 1ms);
      if (form == 2) await with_timeout(compute, 30ms);
    } catch (const timeout_error &) {
      ++timeouts;
    }
  }
  REQUIRE(timeouts == 3);
}

void oneThread() {
  int ticks = 0;
  event_loop loop;
  loop.run([&] { tick(ticks).forget(); });
  for (int round = 0; round < 2; ++round) loop.run(useTimers);
  REQUIRE(ticks > 0 && threadCount() == 1);
  std::_Exit(0);
}

bool blocks(int number) {
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, nullptr, &mask);
  return sigismember(&mask, number) == 1;
}

template <class Check> void onEachKindOfThread(Check check) {
  thread_pool own(1);
  run(check).get();
  run(own, check).get();
  run(long_running, check).get();
  const cancellation_source source;
  const task_source<> checked;
  const auto registration = source.token().on_cancel([&] { check(), checked.set_result(); });
  source.cancel_after(1ms);
  checked.get_task().get();
}

template <class Body> void inChild(Body body) {
  if (fork() == 0) body(), std::_Exit(0);
  int status = 0;
  wait(&status);
  REQUIRE(status == 0);
}

void signals() {
  onEachKindOfThread([] { REQUIRE(blocks(SIGTERM) && blocks(SIGUSR1) && !blocks(SIGSEGV)); });
  REQUIRE(!blocks(SIGTERM));
  run([] { inChild([] { REQUIRE(!blocks(SIGTERM)); }); }).get();
}

int usableCores() {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  return CPU_COUNT(&cores);
}

void pinnedMain() {
  const int all = usableCores();
  cpu_set_t one{};
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  onEachKindOfThread([all] { REQUIRE(usableCores() == all); });
}

[[async]] task<> keepBusy(const std::atomic<bool> &stop) {
  while (!stop) await when_all(run([] {}), delay(10us));
}

void forkWhileBusy() {
  std::atomic<bool> stop{false};
  task<> busy = keepBusy(stop);
  auto own = std::make_unique<thread_pool>(2);
  for (int round = 0; round < 30; ++round) {
    inChild([&] {
      alarm(60);
      REQUIRE(run([] { return 1; }).get() + run(*own, [] { return 2; }).get() == 3);
      own.reset();
      event_loop().run([] { return when_all(delay(1ms), run([] { return delay(1ms); })); });
    });
  }
  stop = true;
  busy.get();
  task<> inherited = delay(50ms);
  inChild([&] { inherited.get(); });
  const cancellation_source source;
  source.cancel_after(50ms);
  task<> behind = delay(50ms).then([](task<>) {});
  inChild([&] {
    alarm(60);
    while (!source.is_cancellation_requested()) std::this_thread::yield();
    while (!behind.is_completed()) std::this_thread::yield();
  });
}

// Another thread posts to the loop, and calls off its timers, while the loop's thread forks.
void forkOnBusyLoop() {
  for (int round = 0; round < 100; ++round) {
    auto loop = std::make_unique<event_loop>();
    std::vector<task<>> timers;
    context_handle home;
    loop->run([&] {
      home = context_handle::current();
      for (int count = 0; count < 5000; ++count) timers.push_back(delay(1h));
    });
    std::atomic<bool> began{false};
    std::thread other([&] {
      for (task<> &timer : timers) {
        round % 2 ? timer.forget() : home.resume({[](void *) {}, nullptr});
        began = true;
      }
    });
    while (!began) std::this_thread::yield();
    inChild([&] {
      alarm(60);
      loop->run([] { return when_all(delay(1us), run([] {})); });
      loop.reset();
    });
    other.join();
  }
}

// The child's new threads take over the stack that the other thread's pool was on.
void forkTwice() {
  const task_source<> began, done;
  std::thread other([&] {
    const thread_pool local(1);
    began.set_result();
    done.get_task().get();
  });
  began.get_task().get();
  inChild([] {
    const auto scribble = [] {
      volatile char bytes[1 << 16];
      for (volatile char &byte : bytes) byte = 1;
    };
    std::thread first(scribble), second(scribble);
    first.join(), second.join();
    inChild([] { REQUIRE(run([] { return 1; }).get() == 1); });
  });
  done.set_result();
  other.join();
}

// `exit` destroys this before it calls anything that the runtime registered earlier.
template <class Start> void exitOnPool(Start given) {
  static const Start start = given;
  static std::atomic<bool> ran{false};
  static task_source<> wake(run_continuations_asynchronously);
  wake.get_task().then([](task<>) { ran = true; }).forget();
  run([] {
    static const struct Late {
      ~Late() {
        start(wake, ran);
        std::this_thread::sleep_for(100ms);
        REQUIRE(!ran);
        std::_Exit(0);
      }
    } late;
    std::exit(1);
  }).forget();
  for (;;) ::pause();
}

template <class Get> [[async]] task<> announce(Get get, std::promise<void> &fired) {
  await get();
  fired.set_value();
}

// The timer starts while the process has one thread, and its loop then blocks on another's function.
template <class Wrap> void blockedLoop(Wrap wrap) {
  static std::promise<void> fired;
  event_loop().run([&] {
    auto timer = wrap(delay(5ms));
    std::thread([&] { announce([&] { return std::move(timer); }, fired).forget(); }).join();
    fired.get_future().wait();
  });
}

[[async]] task<int> sleeper() {
  await delay(1ms);
  return 1;
}

void noMemory() {
  failing = true;
  REQUIRE(sleeper().get() == 1);
  const task_source<> silent;
  task<> late = with_timeout(silent.get_task(), 1ms);
  late.wait();
  REQUIRE(late.exceptions().size() == 1);
}

// Its destructor runs before any function that was given to `atexit` earlier.
struct Service {
  ~Service() {
    isGone = true;
    run([] { return delay(20ms); }).get();
    std::puts("served");
    std::fflush(stdout);
    std::_Exit(0);
  }
  static inline std::atomic<bool> isGone{false};
};

[[async]] task<> refresh() {
  // Work that has begun is not stopped, so one use proves nothing.
  for (int uses = 0; uses < 2; uses += Service::isGone) await delay(1ms);
  std::puts("used");
}

// The pool has more to do when its first job ends, which is during exit.
void ownPool() {
  static std::atomic<bool> exiting{false}, used{false};
  static thread_pool pool(1);
  static const struct Watcher {
    ~Watcher() {
      exiting = true;
      std::this_thread::sleep_for(20ms);
      REQUIRE(!used);
      run(pool, [] {}).get();
      REQUIRE(used);
    }
  } watcher;
  run(pool, [] {
    while (!exiting) std::this_thread::yield();
  }).forget();
  run(pool, [] { used = true; }).forget();
}

void lateStatic() {
  sleeper().get();
  static const Service service;
  refresh().forget();
}

int main(int, char **arguments) {
  alarm(120);
  const std::string name = arguments[1];
  if (name == "one-thread") oneThread();
  if (name == "signals") signals();
  if (name == "pinned-main") pinnedMain();
  if (name == "fork") forkWhileBusy();
  if (name == "fork-loop") forkOnBusyLoop();
  if (name == "fork-twice") forkTwice();
  if (name == "exit-on-pool") exitOnPool([](auto &wake, auto &) { wake.set_result(); });
  if (name == "exit-long-running")
    exitOnPool([](auto &, auto &ran) { run(long_running, [&ran] { ran = true; }).forget(); });
  if (name == "blocked-loop") blockedLoop([](task<> timer) { return timer; });
  if (name == "blocked-loop-shared") blockedLoop([](task<> timer) { return timer.share(); });
  if (name == "no-memory") noMemory();
  if (name == "own-pool") ownPool();
  if (name == "late-static") lateStatic();
}
