#include "support.hpp"

namespace testing_support {
namespace {

// Lets a test decide when each of a producer's pauses ends.
struct producer_steps {
  stream<int> start(int count) {
    return count_to(count, [this](int step) {
      reached.push_back(step);
      current = task_source<>();
      return current.get_task();
    });
  }

  ints reached;
  task_source<> current;
};

} // namespace

TEST(Stream, RunsOnlyInsideNext) {
  ints reached;
  stream<int> numbers = count_to(2, [&](int step) {
    reached.push_back(step);
    return completed_task();
  });
  EXPECT_EQ(reached, ints{});
  EXPECT_EQ(numbers.next().get(), 0);
  EXPECT_EQ(reached, ints{0});
  EXPECT_EQ(numbers.next().get(), 1);
  EXPECT_EQ(numbers.next().get(), std::nullopt);
  EXPECT_EQ(numbers.next().get(), std::nullopt);
  EXPECT_EQ(reached, (ints{0, 1, -1}));
}

TEST(Stream, DeliversAfterAPauseAndRefusesAnOverlappingNext) {
  producer_steps steps;
  stream<int> numbers = steps.start(3);
  auto first = numbers.next();
  EXPECT_THROW(numbers.next().forget(), std::logic_error);
  steps.current.set_result();
  EXPECT_EQ(first.get(), 0);
  auto second = numbers.next();
  steps.current.set_exception(fault("boom"));
  EXPECT_EQ(thrown_by(second), "boom");
  EXPECT_EQ(numbers.next().get(), std::nullopt);
}

TEST(Stream, ANextThatIsLateOrDroppedLeavesItsItemForTheFollowingOne) {
  producer_steps steps;
  stream<int> numbers = steps.start(3);
  const std::chrono::milliseconds limit(1);
  EXPECT_THROW(with_timeout(numbers.next(), limit).get(), timeout_error);
  EXPECT_THROW(with_timeout(numbers.next(), limit).get(), timeout_error);
  steps.current.set_result();
  EXPECT_EQ(numbers.next().get(), 0);

  numbers.next().forget();
  auto second = numbers.next();
  steps.current.set_result();
  EXPECT_EQ(second.get(), 1);
  EXPECT_EQ(steps.reached, (ints{0, 1}));
  task<> closed = numbers.close();
  steps.current.set_result();
  closed.get();
}

TEST(Stream, ItemsThatNobodyHasReadComeBackInOrder) {
  stream<int> numbers = count_to(3);
  {
    auto first = numbers.next(), second = numbers.next(), third = numbers.next();
    second.forget();
    first.forget();
    EXPECT_EQ(numbers.next().get(), 0);
  }
  for (const int wanted : {1, 2}) EXPECT_EQ(numbers.next().get(), wanted);
  numbers.next().forget();
  EXPECT_EQ(numbers.next().get(), std::nullopt);
}

TEST(Stream, AnItemThatComesBackGoesToTheNextThatWaits) {
  producer_steps steps;
  stream<int> numbers = steps.start(2);
  auto first = numbers.next();
  steps.current.set_result();
  auto second = numbers.next();
  first.forget();
  EXPECT_EQ(second.get(), 0);
  steps.current.set_result();
  auto outliving = numbers.next();
  task<> closed = numbers.close();
  steps.current.set_result();
  EXPECT_EQ(outliving.get(), 1);
}

TEST(Stream, WhenEachLosesNoTaskToANextThatIsLateOrDropped) {
  const std::vector<task_source<int>> sources(2);
  stream<task<int>> each = when_each(tasks_of(sources));
  EXPECT_THROW(with_timeout(each.next(), 1ms).get(), timeout_error);
  sources[1].set_result(1);
  each.next().forget();
  EXPECT_EQ(each.next().get()->get(), 1);
  auto outliving = each.next();
  each.close().get();
  sources[0].set_result(0);
  EXPECT_EQ(outliving.get()->get(), 0);
}

TEST(Stream, ClosingCancelsAWaitForInputThatNobodyWouldRead) {
  for (const bool is_dropped_first : {true, false}) {
    channel<int> input(1);
    const auto forward = [&](int) { return input.receive(); };
    stream<int> inner = await_each<stream<int>>(1, forward);
    stream<int> outer = await_each<stream<int>>(1, [&](int) { return inner.next(); });
    auto pending = outer.next();
    if (is_dropped_first) pending.forget();
    task<> closed = outer.close();
    EXPECT_EQ(closed.is_completed(), is_dropped_first);
    pending.forget();
    EXPECT_EQ(closed.status(), task_status::completed);
    EXPECT_EQ(inner.close().status(), task_status::completed);
    EXPECT_TRUE(input.try_send(1));
    EXPECT_EQ(input.try_receive(), 1);
  }
}

TEST(Stream, ClosingRacesWithInput) {
  for (int round = 0; round < 2000; ++round) {
    channel<int> input(4);
    stream<int> numbers = await_each<stream<int>>(9, [&](int) { return input.receive(); });
    numbers.next().forget();
    task<> sent = run([&] { return input.send(1); });
    for (int turn = 0; turn < round % 8; ++turn) std::this_thread::yield();
    numbers.close().get();
    sent.get();
  }
}

TEST(Stream, ClosingThrowsAFaultThatNoNextHasTaken) {
  producer_steps steps;
  stream<int> numbers = steps.start(1);
  numbers.next().forget();
  steps.current.set_exception(fault("boom"));
  EXPECT_EQ(thrown_by(numbers.close()), "boom");
}

TEST(Stream, TimeoutsThatRaceWithItsItemsLoseNone) {
  constexpr int count = 2000;
  stream<int> numbers = count_to(count, [](int step) {
    return run([step] { std::this_thread::sleep_for(std::chrono::microseconds(step % 7 * 10)); });
  });
  for (int wanted = 0; wanted < count;) {
    auto item = with_timeout(numbers.next(), std::chrono::microseconds(30));
    item.wait();
    if (item.exceptions().empty()) {
      ASSERT_EQ(item.get(), wanted++);
    }
  }
  numbers.close().get();
}

TEST(Stream, CloseEndsThePendingEmitAndWaitsForCleanup) {
  producer_steps steps;
  stream<int> numbers = steps.start(3);
  auto first = numbers.next();
  steps.current.set_result();
  task<> closed = numbers.close();
  EXPECT_EQ(steps.reached, (ints{0, -1}));
  EXPECT_FALSE(closed.is_completed());
  steps.current.set_exception(fault("cleanup"));
  EXPECT_EQ(thrown_by(closed), "cleanup");
  EXPECT_EQ(numbers.next().get(), std::nullopt);
}

TEST(Stream, DisposingIsOverAtOnceUnlessTheProducerIsUnderWay) {
  const auto start = [] { return count_to(1, [](int) { return completed_task(); }); };
  stream<int> moved_from = start(), unstarted = std::move(moved_from), ended = start();
  while (ended.next().get()) {
  }
  // NOLINTNEXTLINE(bugprone-use-after-move)
  for (stream<int>* idle : {&moved_from, &unstarted, &ended, &ended})
    EXPECT_EQ(idle->dispose_async().status(), task_status::completed);

  producer_steps steps;
  stream<int> busy = steps.start(3);
  auto first = busy.next();
  task<> disposed = busy.dispose_async();
  steps.current.set_result();
  EXPECT_EQ(first.get(), 0);
  EXPECT_FALSE(disposed.is_completed());
  steps.current.set_result();
  EXPECT_EQ(disposed.status(), task_status::completed);
}

TEST(Stream, DroppedDuringNextDeliversThatItemAndCleansUpDetached) {
  unobserved_log log;
  producer_steps steps;
  auto first = steps.start(3).next();
  steps.current.set_result();
  EXPECT_EQ(first.get(), 0);
  EXPECT_EQ(steps.reached, (ints{0, -1}));
  steps.current.set_exception(fault("cleanup"));
  EXPECT_EQ(log.messages(), strings{"cleanup"});
}

TEST(Stream, DroppedUnstartedOnlyDestroysItsArguments) {
  const auto calls = std::make_shared<int>(0);
  stream<int> numbers = count_to(1, [calls](int) {
    ++*calls;
    return completed_task();
  });
  {
    const stream<int> moved = std::move(numbers);
  }
  EXPECT_THROW(numbers.next().forget(), std::logic_error);
  EXPECT_EQ(calls.use_count(), 1);
  EXPECT_EQ(*calls, 0);
}

TEST(Stream, KeepsItsAsyncLocalsApartFromTheConsumers) {
  async_local<int> local;
  ints seen;
  {
    stream<int> numbers = count_to(3, [&](int) {
      seen.push_back(local.get());
      local.set(local.get() + 1);
      return completed_task();
    });
    EXPECT_EQ(numbers.next().get(), 0);
    EXPECT_EQ(local.get(), 0);
    local.set(50);
    EXPECT_EQ(numbers.next().get(), 1);
  }
  EXPECT_EQ(local.get(), 50);
  EXPECT_EQ(seen, (ints{0, 1, 2}));
  local.reset();
}

} // namespace testing_support
