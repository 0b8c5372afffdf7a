// Each test runs two sides against each other many times. It is built under ThreadSanitizer and
// under AddressSanitizer, and asserts what must hold whichever side wins.
#include "support.hpp"

#include <atomic>
#include <numeric>

namespace testing_support {
namespace {

constexpr int rounds = 2000;

// Calls two functions at nearly the same moment, with an offset that varies from call to call.
class duel {
public:
  duel() : thread_([this] { serve(); }) {}
  ~duel() {
    other_ = nullptr;
    ++started_;
    thread_.join();
  }

  void operator()(const std::function<void()>& here, std::function<void()> there) {
    other_ = std::move(there);
    const int round = ++started_;
    wait_for(ready_, round);
    dawdle(round % 16);
    here();
    wait_for(finished_, round);
  }

private:
  static void wait_for(const std::atomic<int>& counter, int round) {
    for (int spins = 0; counter != round; ++spins)
      if (spins > 200) std::this_thread::yield();
  }

  void dawdle(int steps) const {
    while (steps-- > 0) static_cast<void>(started_.load(std::memory_order_relaxed));
  }

  void serve() {
    for (int round = 1;; ++round) {
      wait_for(started_, round);
      if (!other_) return;
      ready_ = round;
      dawdle(round / 16 % 32);
      other_();
      finished_ = round;
    }
  }

  std::function<void()> other_;
  std::atomic<int> started_{0}, ready_{0}, finished_{0};
  std::thread thread_;
};

} // namespace

TEST(Race, CompletionAgainstAwait) {
  duel race;
  for (int round = 0; round < rounds; ++round) {
    const task_source<std::string> source;
    std::string seen;
    task<> waiting;
    race(
        [&] {
          waiting = await_once([&] { return source.get_task(); },
                               [&](std::string value) { seen = std::move(value); });
        },
        [&] { source.set_result("value"); });
    ASSERT_TRUE(waiting.is_completed());
    ASSERT_EQ(seen, "value");
  }
}

TEST(Race, DroppingATaskAgainstItsEnd) {
  duel race;
  std::atomic<int> reports{0};
  const auto outer = set_unobserved_exception_handler([&](const auto&) { ++reports; });
  const std::exception_ptr error = fault("boom");
  for (int round = 0; round < rounds; ++round) {
    const task_source<> source;
    task<> dropped = when_all(source.get_task()).then([&](auto finished) {
      finished.get();
      return from_exception(error);
    });
    race([&] { dropped.forget(); }, [&] { source.set_result(); });
  }
  set_unobserved_exception_handler(outer);
  EXPECT_EQ(reports, rounds);
}

TEST(Race, TwoSettersHaveOneWinner) {
  duel race;
  for (int round = 0; round < rounds; ++round) {
    const task_source<int> source;
    bool first = false, second = false;
    race([&] { first = source.try_set_result(1); }, [&] { second = source.try_set_result(2); });
    ASSERT_NE(first, second);
    ASSERT_EQ(source.get_task().get(), first ? 1 : 2);
  }
}

TEST(Race, SharedTaskAwaitersAgainstCompletion) {
  duel race;
  for (int round = 0; round < rounds; ++round) {
    const task_source<int> source;
    const shared_task<int> shared = source.get_task().share();
    std::atomic<int> sum{0};
    const auto add = [&] {
      await_once([&] { return shared; }, [&](int value) { sum += value; }).forget();
    };
    race(
        [&] {
          add();
          sum += shared.get();
        },
        [&] {
          add();
          source.set_result(1);
        });
    ASSERT_EQ(sum, 3);
  }
}

TEST(Race, CancellationAgainstRegistration) {
  duel race;
  for (int round = 0; round < rounds; ++round) {
    const cancellation_source source;
    int calls = 0;
    cancellation_registration kept;
    race([&] { kept = source.token().on_cancel([&] { ++calls; }); }, [&] { source.cancel(); });
    ASSERT_EQ(calls, 1);
  }
}

TEST(Race, UnregisteringWaitsForARunningCallback) {
  duel race;
  for (int round = 0; round < rounds; ++round) {
    const cancellation_source source;
    auto steps = std::make_unique<int>(0);
    auto linked =
        std::make_unique<cancellation_source>(cancellation_source::linked(source.token()));
    auto registration = linked->token().on_cancel([count = steps.get()] {
      ++*count;
      std::this_thread::yield();
      ++*count;
    });
    race(
        [&] {
          registration.unregister();
          ASSERT_NE(*steps, 1);
          steps.reset();
          linked.reset();
        },
        [&] { source.cancel(); });
  }
}

TEST(Race, WhenAnyAgainstItsLosers) {
  duel race;
  for (int round = 0; round < rounds; ++round) {
    const std::vector<task_source<int>> sources(3);
    auto tasks = std::make_unique<std::vector<task<int>>>(tasks_of(sources));
    task<ints> all;
    race(
        [&] {
          all = when_any(*tasks).then([&](task<std::size_t> any) {
            EXPECT_TRUE((*tasks)[any.get()].is_completed());
            return when_all(std::move(*std::exchange(tasks, nullptr)));
          });
          sources[0].set_result(0);
        },
        [&] {
          sources[1].set_result(1);
          sources[2].set_result(2);
        });
    ASSERT_EQ(all.get(), (ints{0, 1, 2}));
  }
}

TEST(Race, ATimerAgainstItsToken) {
  duel race;
  for (int round = 0; round < rounds; ++round) {
    const cancellation_source source;
    task<> delayed;
    race([&] { delayed = delay(round % 2 ? 1ns : 1h, source.token()); }, [&] { source.cancel(); });
    delayed.wait();
    ASSERT_NE(delayed.status(), task_status::faulted);

    const cancellation_source timed;
    timed.cancel_after(20us);
    delayed = delay(std::chrono::microseconds(round % 40), timed.token());
    delayed.wait();
    ASSERT_NE(delayed.status(), task_status::faulted);
  }
}

TEST(Race, ATimeoutAgainstItsTask) {
  duel race;
  const auto value = std::make_shared<int>();
  std::vector<task<std::shared_ptr<int>>> results(rounds);
  for (auto& result : results) {
    const task_source<std::shared_ptr<int>> source;
    race([&] { result = with_timeout(source.get_task(), 1ns); }, [&] { source.set_result(value); });
  }
  for (auto& result : results) {
    try {
      ASSERT_EQ(result.get(), value);
    } catch (const timeout_error&) {
      ASSERT_EQ(result.status(), task_status::faulted);
    }
  }
}

TEST(Race, AReleaseAgainstAWaitersToken) {
  duel race;
  async_semaphore semaphore(1);
  for (int round = 0; round < rounds; ++round) {
    const cancellation_source source;
    auto held = semaphore.try_acquire();
    ASSERT_TRUE(held);
    auto waiting = semaphore.acquire(source.token());
    race([&] { held.release(); }, [&] { source.cancel(); });
    ASSERT_EQ(semaphore.available(), waiting.status() == task_status::canceled ? 1U : 0U);
  }
}

TEST(Race, ASendAgainstAReceiversToken) {
  duel race;
  channel<int> items(1);
  for (int round = 0; round < rounds; ++round) {
    const cancellation_source source;
    auto received = items.receive(source.token());
    race([&] { items.send(round).get(); }, [&] { source.cancel(); });
    ASSERT_EQ(received.status() == task_status::canceled ? items.try_receive() : received.get(),
              round);
  }
}

TEST(Race, ClosingAStreamAgainstItsProducer) {
  duel race;
  for (int round = 0; round < rounds; ++round) {
    const task_source<> gate;
    int cleanups = 0;
    stream<int> numbers = count_to(5, [&](int step) {
      if (step < 0) ++cleanups;
      return step == 0 ? gate.get_task() : completed_task();
    });
    task<std::optional<int>> first;
    race(
        [&] {
          first = numbers.next();
          numbers.close().get();
        },
        [&] { gate.set_result(); });
    ASSERT_EQ(first.get(), 0);
    ASSERT_EQ(cleanups, 1);
  }
}

TEST(Race, DestroyingALoopAgainstAWake) {
  duel race;
  for (int round = 0; round < rounds; ++round) {
    const task_source<> source;
    auto loop = std::make_unique<event_loop>();
    task<> orphan;
    loop->run([&] { orphan = await_once([&] { return source.get_task(); }); });
    race([&] { loop.reset(); }, [&] { source.set_result(); });
    ASSERT_EQ(orphan.status(), task_status::canceled);
  }
}

TEST(Race, AMutexExcludesAcrossThreads) {
  thread_pool pool(4);
  async_mutex mutex;
  int count = 0;
  task_group group;
  for (int worker = 0; worker < 8; ++worker)
    group.add(run(pool, [&] {
      return await_each(rounds, [&](int) { return mutex.lock(); }, [&](auto) { ++count; });
    }));
  group.join().get();
  EXPECT_EQ(count, 8 * rounds);
}

TEST(Race, AChannelDeliversEachItemOnce) {
  for (const std::size_t capacity : {0U, 3U}) {
    channel<int> items(capacity);
    std::atomic<int> sum{0};
    thread_pool pool(4);
    std::vector<task<>> sides;
    for (int side = 0; side < 3; ++side) {
      sides.push_back(run(
          pool, [&] { return await_each(rounds, [&](int item) { return items.send(item); }); }));
      sides.push_back(run(pool, [&] {
        return await_each(
            rounds, [&](int) { return items.receive(); },
            [&](std::optional<int> item) { sum += *item; });
      }));
    }
    when_all(std::move(sides)).get();
    EXPECT_EQ(sum, 3 * rounds * (rounds - 1) / 2);
  }
}

TEST(Race, ForEachAndWhenEachSeeEveryItemOnce) {
  ints items(rounds);
  std::iota(items.begin(), items.end(), 0);
  std::vector<task<int>> tasks;
  for_each_async(items, 5, [&](int item) {
    tasks.push_back(run([item] { return item; }));
    return run(nothing{});
  }).get();
  stream<task<int>> each = when_each(std::move(tasks));
  int sum = 0;
  while (auto finished = each.next().get()) sum += finished->get();
  EXPECT_EQ(sum, rounds * (rounds - 1) / 2);
}

// A lost wake-up would hang: each job needs all the others to be running.
TEST(Race, APoolWakesAsManyWorkersAsThereAreJobs) {
  thread_pool pool(3);
  for (int round = 0; round < rounds / 10; ++round) {
    std::atomic<int> present{0};
    const auto meet = [&] {
      for (++present; present < 3;) std::this_thread::yield();
    };
    const auto spawn = [&] {
      auto others = when_all(run(pool, meet), run(pool, meet));
      meet();
      return others;
    };
    if (round % 4 == 0) std::this_thread::sleep_for(200us);
    if (round % 3 == 0)
      run(pool, spawn).get();
    else
      spawn().get();
    ASSERT_EQ(present, 3);
  }
}

TEST(Race, FramesOutliveTheThreadThatMadeThem) {
  for (int round = 0; round < 50; ++round) {
    const std::vector<task_source<>> sources(100);
    int resumed = 0;
    std::thread([&] {
      for (const task_source<>& source : sources)
        await_once([&] { return source.get_task(); }, [&] { ++resumed; }).forget();
    }).join();
    std::thread([&] {
      for (const task_source<>& source : sources) source.set_result();
    }).join();
    ASSERT_EQ(resumed, 100);
  }
}

} // namespace testing_support
