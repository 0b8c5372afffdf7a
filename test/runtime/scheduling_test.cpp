#include "support.hpp"

#include <atomic>

namespace testing_support {

TEST(Context, AnAwaitResumesOnItUnlessConfiguredNotTo) {
  manual_scheduler context;
  const task_source<> first, second;
  task<> captured, free;
  {
    const scheduler_scope scope(context);
    EXPECT_EQ(scheduler::current(), &context);
    captured = await_once([&] { return first.get_task(); });
    free = await_once([&] { return second.get_task().configure_await(false); });
  }
  EXPECT_EQ(scheduler::current(), nullptr);
  first.set_result();
  second.set_result();
  EXPECT_FALSE(captured.is_completed());
  EXPECT_TRUE(free.is_completed());
  EXPECT_EQ(context.drain(), 1);
  EXPECT_TRUE(captured.is_completed());
}

TEST(Context, AllowsBlockingUnlessItForbidsIt) {
  manual_scheduler context;
  const task_source<> source;
  const task<> unfinished = source.get_task();
  {
    const scheduler_scope strict(context, forbid_blocking);
    EXPECT_THROW(unfinished.get(), deadlock_error);
  }
  const scheduler_scope lenient(context);
  run([&] { source.set_result(); }).get();
  unfinished.get();
}

TEST(EventLoop, BringsAFunctionBackFromThePool) {
  event_loop loop;
  const std::thread::id caller = std::this_thread::get_id();
  loop.run([&] {
    return await_each(
        20, [](int) { return run([] { return std::this_thread::get_id(); }); },
        [&](std::thread::id worker) {
          EXPECT_NE(worker, caller);
          EXPECT_EQ(std::this_thread::get_id(), caller);
          EXPECT_EQ(scheduler::current(), &loop);
        });
  });
}

TEST(EventLoop, YieldTakesTurns) {
  event_loop loop;
  std::string order;
  const auto take_turns = [&](char name) {
    return await_each(3, [](int) { return yield(); }, [&order, name] { order += name; });
  };
  loop.run([&] {
    task<> first = take_turns('a');
    return when_all(std::move(first), take_turns('b'));
  });
  EXPECT_EQ(order, "ababab");
}

TEST(EventLoop, QueuedWorkWaitsForTheNextRun) {
  event_loop loop;
  task<> left_over;
  loop.run([&] { left_over = await_once(yield); });
  EXPECT_FALSE(left_over.is_completed());
  loop.run([&] { return std::move(left_over); });
}

TEST(EventLoop, RethrowsAndRefusesToBlock) {
  event_loop loop;
  const task_source<> never;
  task<> unfinished = never.get_task();
  EXPECT_THROW(loop.run([&] { unfinished.wait(); }), deadlock_error);
  EXPECT_EQ(loop.run([] { return from_result(1).get(); }), 1);
  never.set_result();
}

TEST(EventLoop, NestsOnOneThreadAndRefusesASecond) {
  event_loop loop;
  loop.run([&] {
    EXPECT_EQ(loop.run([&] { return run(loop, [] { return 4; }); }), 4);
    std::thread([&] { EXPECT_THROW(loop.run(nothing{}), std::logic_error); }).join();
  });
}

TEST(MainBuilder, RunsOnALoopAndReturnsZeroAtTheEnd) {
  struct machine {
    void move_next(main_builder::turn_type& turn) {
      EXPECT_NE(scheduler::current(), nullptr);
      builder.set_result(turn);
    }
    main_builder builder;
  };
  EXPECT_EQ(main_builder::start([] { return machine{}; }), 0);
}

TEST(ThreadPool, TheDestructorFinishesQueuedWorkAndWhatItPosts) {
  std::atomic<int> count{0};
  {
    thread_pool pool(3);
    for (int index = 0; index < 500; ++index)
      run(pool, [&] { return run(pool, [&] { ++count; }); }).forget();
  }
  EXPECT_EQ(count, 500);
  EXPECT_THROW(thread_pool(0), std::invalid_argument);
}

TEST(ThreadPool, MayBeDestroyedOnItsOwnThread) {
  for (const std::size_t threads : {1U, 3U}) {
    auto pool = std::make_unique<thread_pool>(threads);
    std::atomic<int> count{0};
    await_once([&] { return switch_to(*pool); },
               [&] {
                 for (int index = 0; index < 100; ++index) run(*pool, [&] { ++count; }).forget();
                 pool.reset();
                 EXPECT_EQ(count, 100);
               })
        .get();
  }
}

TEST(ThreadPool, StealsFromABlockedWorker) {
  thread_pool pool(2);
  EXPECT_EQ(run(pool, [&] { return run(pool, [] { return 5; }).get(); }).get(), 5);
}

TEST(ThreadPool, AWorkerThatKeepsYieldingDoesNotStarveOutsiders) {
  thread_pool pool(1);
  struct spinner {
    static void spin(void* address) {
      auto& self = *static_cast<spinner*>(address);
      if (self.stop) return self.stopped.set_result();
      self.where.post({&spin, address});
    }
    thread_pool& where;
    bool stop;
    task_source<> stopped;
  } state{pool, false, {}};
  task<> stopped = state.stopped.get_task();
  pool.post({&spinner::spin, &state});
  run(pool, [&] { state.stop = true; }).get();
  stopped.get();
  run(pool, [&] { EXPECT_EQ(scheduler::current(), nullptr); }).get();
}

TEST(Run, TakesMoveOnlyFunctionsAndCarriesExceptions) {
  EXPECT_EQ(run([owned = std::make_unique<int>(6)] { return *owned; }).get(), 6);
  EXPECT_EQ(thrown_by(run([] { throw std::runtime_error("boom"); })), "boom");
  EXPECT_FALSE(run(long_running, [] { return default_pool().owns_this_thread(); }).get());
}

TEST(Run, KeepsTheFunctionUntilItsTaskEnds) {
  manual_scheduler where;
  const task_source<> source;
  const auto capture = std::make_shared<int>();
  task<> outer = run(where, [&source, capture] { return source.get_task(); });
  where.drain();
  EXPECT_EQ(capture.use_count(), 2);
  source.set_result();
  EXPECT_EQ(capture.use_count(), 1);
}

TEST(SwitchTo, ContinuesOnThatScheduler) {
  thread_pool pool(1);
  await_once([&] { return switch_to(pool); }, [&] { EXPECT_TRUE(pool.owns_this_thread()); }).get();
  await_once(yield, [] { EXPECT_TRUE(default_pool().owns_this_thread()); }).get();
}

TEST(Delay, IsCompleteAtOnceForZeroOrLess) {
  EXPECT_TRUE(delay(0s).is_completed());
  EXPECT_TRUE(delay(std::chrono::hours::min()).is_completed());
}

TEST(Delay, NeverFiresEarly) {
  const auto start = std::chrono::steady_clock::now();
  delay(std::chrono::duration<double>(0.005)).get();
  EXPECT_GE(std::chrono::steady_clock::now() - start, 5ms);
}

TEST(Delay, TheLongestDurationsNeverFire) {
  const cancellation_source source;
  task<> hours = delay(std::chrono::hours::max(), source.token());
  task<> ticks = delay(std::chrono::nanoseconds::max() - 1ns, source.token());
  task<> real = delay(std::chrono::duration<double>::max(), source.token());
  task<> any = when_any(hours, ticks, real).then(nothing{});
  delay(2ms).get();
  EXPECT_FALSE(any.is_completed());
  source.cancel();
  EXPECT_EQ(hours.status(), task_status::canceled);
}

TEST(Delay, ABlockedContinuationDoesNotHoldUpOtherTimers) {
  task<> outer = await_once([] { return delay(1ms); }, [] { delay(1ms).get(); });
  outer.wait();
  EXPECT_EQ(outer.status(), task_status::completed);
}

TEST(AsyncLocal, FlowsDownAndAcrossAwaitsButNeverUp) {
  async_local<std::string> name("unset"), other;
  const task_source<> source;
  EXPECT_EQ(name.get(), "unset");
  name.set("caller");
  other.set("other");
  task<> callee = await_once(
      [&] {
        EXPECT_EQ(name.get(), "caller");
        name.set("callee");
        return source.get_task();
      },
      [&] {
        EXPECT_EQ(name.get() + other.get(), "calleeother");
        name.set("resumed");
      });
  EXPECT_EQ(name.get(), "caller");
  name.set("resumer");
  source.set_result();
  EXPECT_TRUE(callee.is_completed());
  EXPECT_EQ(name.get(), "resumer");
  name.reset();
  other.reset();
}

TEST(AsyncLocal, FlowsIntoRunAndLeavesNothingOnTheThread) {
  async_local<int> local;
  thread_pool pool(1);
  const auto exchange = [&] {
    const int before = local.get();
    local.set(2);
    return before;
  };
  std::thread([&] {
    local.set(1);
    EXPECT_EQ(run(pool, exchange).get(), 1);
    EXPECT_EQ(local.get(), 1);
  }).join();
  EXPECT_EQ(run(pool, exchange).get(), 0);
}

} // namespace testing_support
