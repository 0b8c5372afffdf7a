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
  while (ended.next().get()) {}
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
