// A million of everything, without optimisation, on a small stack, with the frame pool in use.
#include "heap.hpp"
#include "support.hpp"

#include <pthread.h>
#if !defined(_WIN32)
#include <sys/resource.h>
#endif

namespace testing_support {
namespace {

constexpr int million = 1'000'000;

void on_small_stack(std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{256} * 1024);
  const auto call = [](void* function) -> void* {
    (*static_cast<std::function<void()>*>(function))();
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, call, &body), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

// Builds a million tasks, each of which waits for the one before.
template <class Link> void expect_chain_completes(Link link) {
  on_small_stack([&] {
    const task_source<> source;
    task<> last = source.get_task();
    for (int index = 0; index < million; ++index) last = link(std::move(last));
    source.set_result();
    EXPECT_EQ(last.status(), task_status::completed);
  });
}

// Counts the calls of `operator new` in `body`, once the frame pool is warm.
long allocations_in(const std::function<void()>& body) {
  body();
  const long before = heap::allocations;
  for (int round = 0; round < 10'000; ++round) body();
  return heap::allocations - before;
}

} // namespace

TEST(Stack, ReadyAwaitsInALoop) {
  struct calls_back_at_once {
    bool is_completed() const { return false; }
    void on_completed(continuation next) const { next(); }
    void get_result() const {}
  };
  on_small_stack([] {
    int count = 0;
    await_each(million, [](int) { return completed_task(); }, [&] { ++count; }).get();
    await_each(million, [](int) { return calls_back_at_once{}; }, [&] { ++count; }).get();
    stream<int> numbers = count_to(million);
    await_each(million, [&](int) { return numbers.next(); }, [&](auto) { ++count; }).get();
    for_each_async(ints(million), 4, [&](int) { ++count; }).get();
    EXPECT_EQ(count, 4 * million);
  });
}

TEST(Stack, AChainOfFunctions) {
  expect_chain_completes([](task<> before) {
    return await_once([awaited = std::move(before)]() mutable { return std::move(awaited); });
  });
}

TEST(Stack, AChainOfCombinators) {
  expect_chain_completes([](task<> before) { return before.then(nothing{}); });
  expect_chain_completes([](task<> before) {
    std::vector<task<>> one;
    one.push_back(std::move(before));
    return when_all(std::move(one));
  });
}

TEST(Stack, WaitersOnOneMutex) {
  on_small_stack([] {
    async_mutex mutex;
    int count = 0;
    async_mutex::guard held = mutex.try_lock();
    for (int index = 0; index < million; ++index)
      await_once([&] { return mutex.lock(); }, [&](auto) { ++count; }).forget();
    for (int index = 0; index < million; ++index) mutex.lock().forget();
    held.release();
    EXPECT_EQ(count, million);
    EXPECT_TRUE(mutex.try_lock());
  });
}

TEST(Stack, AChainOfLazyTasksIsStartedOrDropped) {
  const auto make_chain = [](int& count) {
    lazy_task<> last = await_once<lazy_task<>>(completed_task);
    for (int index = 0; index < million; ++index)
      last = await_once<lazy_task<>>(
          [before = std::move(last)]() mutable { return std::move(before); }, [&] { ++count; });
    return last;
  };
  on_small_stack([&] {
    int count = 0;
    static_cast<void>(make_chain(count));
    EXPECT_EQ(make_chain(count).start().status(), task_status::completed);
    event_loop().run([&] { return make_chain(count); });
    EXPECT_EQ(count, 2 * million);
  });
}

TEST(Stack, AChainOfLinkedSourcesIsCancelledOrDropped) {
  on_small_stack([] {
    for (const bool cancels : {false, true}) {
      const cancellation_source first;
      cancellation_token last = first.token();
      for (int index = 0; index < million; ++index)
        last = cancellation_source::linked(last).token();
      task<> waiting = delay(1h, last);
      if (!cancels) continue;
      event_loop().run([&] {
        first.cancel_after(1ms);
        return when_any(waiting);
      });
      EXPECT_EQ(waiting.status(), task_status::canceled);
    }
  });
}

TEST(Stack, AChainOfLimitsIsDropped) {
  on_small_stack([] {
    task<> last = delay(1h);
    for (int index = 0; index < million / 10; ++index) last = with_timeout(std::move(last), 1h);
  });
}

TEST(Stack, AChainOfFunctionsIsAbandoned) {
  on_small_stack([] {
    const task_source<> source;
    task<> last = source.get_task();
    event_loop().run([&] {
      for (int index = 0; index < million; ++index)
        last = await_once([before = std::move(last)]() mutable { return std::move(before); });
    });
    source.set_result();
    EXPECT_EQ(last.status(), task_status::canceled);
  });
}

TEST(Stack, ADeferredFunctionResumesOnItsOwnContext) {
  on_small_stack([] {
    event_loop loop;
    std::vector<task_source<>> sources(20'001);
    int at_home = 0;
    const auto link = [&](std::size_t index) {
      const auto step = [&, index, home = scheduler::current()] {
        at_home += scheduler::current() == home;
        sources[index + 1].set_result();
      };
      await_once([&] { return sources[index].get_task(); }, step).forget();
    };
    for (std::size_t index = 10'000; index < 20'000; ++index) link(index);
    loop.run([&] {
      for (std::size_t index = 0; index < 10'000; ++index) link(index);
      sources[0].set_result();
    });
    EXPECT_EQ(at_home, 20'000);
  });
}

TEST(Stack, BlockingRunsWhatTheThreadHasDeferred) {
  on_small_stack([] {
    std::vector<task_source<>> sources(1000);
    int completed = 0;
    for (std::size_t index = 0; index + 1 < sources.size(); ++index) {
      const auto step = [&, index] {
        const task_source<> inner;
        task<> waiting = await_once([&] { return inner.get_task(); });
        inner.set_result();
        waiting.get();
        ++completed;
        sources[index + 1].set_result();
      };
      await_once([&] { return sources[index].get_task(); }, step).forget();
    }
    sources[0].set_result();
    EXPECT_EQ(completed, 999);
  });
}

TEST(Delays, AllFire) {
  std::vector<task<>> delays;
  for (int index = 0; index < million; ++index)
    delays.push_back(delay(std::chrono::microseconds(500'000 + index % 1000 * 7919 % 1000)));
  task<> all = when_all(std::move(delays));
  all.wait();
  EXPECT_EQ(all.status(), task_status::completed);
}

TEST(Delays, AllAreCancelledBeforeCancelReturns) {
  const cancellation_source source;
  std::vector<task<>> delays;
  for (int index = 0; index < million; ++index) delays.push_back(delay(1h, source.token()));
  source.cancel();
  EXPECT_EQ(when_all(std::move(delays)).status(), task_status::canceled);
}

TEST(Memory, TimersAreFreedAsSoonAsTheyAreNotNeeded) {
  const auto use_timers = [] {
    const cancellation_source source;
    const task_source<> inner;
    source.cancel_after(1h);
    delay(1h, source.token()).forget();
    with_timeout(inner.get_task(), 1h).forget();
    source.cancel();
    inner.set_result();
  };
  use_timers();
  const long before = heap::live_blocks;
  for (int round = 0; round < 100'000; ++round) use_timers();
  EXPECT_EQ(heap::live_blocks, before);
}

TEST(Memory, WarmOperationsDoNotAllocate) {
  event_loop loop;
  channel<int> items(0);
  async_mutex mutex;
  const auto operations = [&] {
    const task_source<> source;
    task<> waiting = source.get_task(), other = run(loop, nothing{});
    when_any(waiting, other).forget();
    source.set_result();
    task<std::optional<int>> received = items.receive();
    items.send(1).get();
    received.get();
    const async_mutex::guard held = mutex.try_lock();
    mutex.lock().forget();
    count_to(3).next().forget();
    return when_all(std::move(other), await_once(yield));
  };
  EXPECT_EQ(allocations_in([&] { loop.run(operations); }), 0);
}

// The size is one that no other test has filled the pool with.
TEST(Memory, ThePoolIsBoundedWhenOneThreadAllocatesAndAnotherFrees) {
  constexpr std::size_t size = 1000, alignment = 8;
  channel<void*> blocks(100);
  std::thread freeing([&] {
    while (const auto block = blocks.receive().get())
      detail::frame_pool::deallocate(*block, size, alignment);
  });
  const long before = heap::live_blocks;
  for (int index = 0; index < million; ++index)
    blocks.send(detail::frame_pool::allocate(size, alignment)).get();
  blocks.close();
  freeing.join();
  EXPECT_LT(heap::live_blocks - before, 200); // Without reuse it would be over 30,000 slabs.
}

TEST(Memory, ShortLivedLoopsAreRecycled) {
  const long before = heap::live_blocks;
  for (int round = 0; round < 50'000; ++round) event_loop().run(nothing{});
  EXPECT_LT(heap::live_blocks - before, 10);
}

#if !defined(_WIN32)
// An idle worker that polled, however slowly, would be switched out again and again.
TEST(Idle, WorkersAndTheTimerThreadSleep) {
  const auto switches = [] {
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw + usage.ru_nivcsw;
  };
  const auto cpu_time = [] { return std::clock(); };
  thread_pool pool(4);
  run(pool, [] { return delay(1ms); }).get();
  bool quiet = false;
  for (int attempt = 0; attempt < 100 && !quiet; ++attempt) {
    const auto switches_before = switches();
    const auto cpu_before = cpu_time();
    std::this_thread::sleep_for(100ms);
    quiet = switches() - switches_before <= 2 && cpu_time() - cpu_before < CLOCKS_PER_SEC / 1000;
  }
  EXPECT_TRUE(quiet);
}
#endif

} // namespace testing_support
