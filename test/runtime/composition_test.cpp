#include "support.hpp"

namespace testing_support {

TEST(WhenAll, GivesResultsInInputOrder) {
  const std::vector<task_source<int>> sources(3);
  task<ints> all = when_all(tasks_of(sources));
  sources[2].set_result(2);
  sources[0].set_result(0);
  EXPECT_FALSE(all.is_completed());
  sources[1].set_result(1);
  EXPECT_EQ(all.get(), (ints{0, 1, 2}));
}

TEST(WhenAll, MixesTypesInATuple) {
  int target = 0;
  auto [owner, none, reference] =
      when_all(from_result(std::make_unique<int>(1)), delay(1ms), from_result<int&>(target)).get();
  static_assert(std::is_same_v<decltype(none), std::monostate>);
  EXPECT_EQ(*owner, 1);
  EXPECT_EQ(&reference, &target);

  std::vector<task<int&>> references;
  references.push_back(from_result<int&>(target));
  EXPECT_EQ(&when_all(std::move(references)).get()[0].get(), &target);
}

TEST(WhenAll, NoInputGivesAnEmptyResult) {
  EXPECT_TRUE(when_all(std::vector<task<int>>()).get().empty());
  EXPECT_TRUE(when_all(std::vector<task<>>()).is_completed());
  EXPECT_TRUE(when_all().is_completed());
}

TEST(WhenAll, WaitsForAllAndThrowsTheFirstFaultInInputOrder) {
  unobserved_log log;
  const std::vector<task_source<>> sources(4);
  {
    task<> all = when_all(tasks_of(sources));
    sources[3].set_exception(fault("b"));
    sources[0].set_canceled();
    sources[1].set_exception(fault("a"));
    EXPECT_FALSE(all.is_completed());
    sources[2].set_result();
    EXPECT_EQ(thrown_by(all), "a");
    EXPECT_EQ(messages_of(all.exceptions()), (strings{"a", "b"}));
  }
  EXPECT_EQ(log.messages(), strings{});
  EXPECT_EQ(when_all(completed_task(), from_canceled()).status(), task_status::canceled);
}

TEST(WhenAll, EveryFaultSurvivesNestingUnwrappingAndDropping) {
  const auto two = [] { return when_all(from_exception(fault("a")), from_exception(fault("b"))); };
  auto nested = when_all(run(two), from_exception(fault("c")));
  nested.wait();
  EXPECT_EQ(messages_of(nested.share().exceptions()), (strings{"a", "b", "c"}));
  unobserved_log log;
  two().forget();
  EXPECT_EQ(log.messages(), (strings{"a", "b"}));
}

TEST(WhenAny, GivesTheFirstToFinishAndFreesTheLosers) {
  const task_source<int> first;
  const task_source<> second;
  task<int> a = first.get_task();
  task<> b = second.get_task();
  task<std::size_t> any = when_any(a, b);
  EXPECT_THROW(a.wait(), std::logic_error);
  second.set_canceled();
  EXPECT_EQ(any.get(), 1U);
  EXPECT_EQ(when_any(a, b).get(), 1U);
  any = when_any(a, a);
  first.set_result(4);
  EXPECT_EQ(any.get(), 0U);
  EXPECT_EQ(a.get(), 4);
}

TEST(WhenAny, TakesAVectorButNotAnEmptyOne) {
  const std::vector<task_source<>> sources(9);
  std::vector<task<>> tasks = tasks_of(sources);
  for (std::size_t last = 9; last-- > 0; tasks.pop_back()) {
    task<std::size_t> any = when_any(tasks);
    sources[last].set_result();
    EXPECT_EQ(any.get(), last);
  }
  EXPECT_THROW(when_any(tasks).forget(), std::invalid_argument);
}

TEST(WhenAny, IsCancelledIfAnInputIsDropped) {
  const std::vector<task_source<>> sources(2);
  std::vector<task<>> tasks = tasks_of(sources);
  task<std::size_t> any = when_any(tasks);
  tasks.clear();
  EXPECT_EQ(any.status(), task_status::canceled);
  for (const task_source<>& source : sources) source.set_result();
}

TEST(WhenEach, StreamsTasksInOrderOfCompletion) {
  const std::vector<task_source<int>> sources(3);
  stream<task<int>> each = when_each(tasks_of(sources));
  sources[2].set_result(2);
  sources[0].set_exception(fault("zero"));
  EXPECT_EQ(each.next().get()->get(), 2);
  EXPECT_EQ(thrown_by(*each.next().get()), "zero");
  auto last = each.next();
  EXPECT_FALSE(last.is_completed());
  sources[1].set_result(1);
  EXPECT_EQ(last.get()->get(), 1);
  EXPECT_FALSE(each.next().get());
}

TEST(WhenEach, DroppedEarlyStillReportsFaults) {
  unobserved_log log;
  const std::vector<task_source<int>> sources(2);
  static_cast<void>(when_each(tasks_of(sources)));
  sources[1].set_exception(fault("late"));
  sources[0].set_result(0);
  EXPECT_EQ(log.messages(), strings{"late"});
}

TEST(TaskGroup, TheFirstFaultCancelsTheRestAndJoinWaitsForAll) {
  task_group group;
  const task_source<> failing, slow;
  group.add(failing.get_task());
  group.add(delay(1h, group.token()));
  task<> joined = group.join();
  EXPECT_THROW(group.join().forget(), std::logic_error);
  group.add(slow.get_task());
  failing.set_exception(fault("first"));
  EXPECT_TRUE(group.token().is_cancellation_requested());
  EXPECT_FALSE(joined.is_completed());
  slow.set_exception(fault("second"));
  EXPECT_EQ(thrown_by(joined), "first");
  EXPECT_EQ(messages_of(joined.exceptions()), (strings{"first", "second"}));
}

TEST(TaskGroup, FreesEachTaskAsItEndsAndJoinsQuietlyAfterCancel) {
  const cancellation_source parent;
  task_group group(parent.token());
  const auto value = std::make_shared<int>();
  group.add(from_result(value));
  EXPECT_EQ(value.use_count(), 1);
  group.add(delay(1h, group.token()));
  parent.cancel();
  EXPECT_EQ(group.join().status(), task_status::completed);
}

TEST(TaskGroup, ReportsAFaultThatNobodyJoins) {
  unobserved_log log;
  const task_source<> source;
  task_group().add(source.get_task());
  source.set_exception(fault("orphan"));
  EXPECT_EQ(log.messages(), strings{"orphan"});
}

TEST(ForEachAsync, KeepsToTheLimit) {
  const std::vector<task_source<>> sources(4);
  ints started;
  task<> all = for_each_async(ints{0, 1, 2, 3}, 2, [&](int index) {
    started.push_back(index);
    return sources[static_cast<std::size_t>(index)].get_task();
  });
  EXPECT_EQ(started, (ints{0, 1}));
  sources[1].set_result();
  EXPECT_EQ(started, (ints{0, 1, 2}));
  sources[0].set_result();
  sources[3].set_result();
  EXPECT_FALSE(all.is_completed());
  sources[2].set_result();
  EXPECT_EQ(all.status(), task_status::completed);
  EXPECT_THROW(for_each_async(started, 0, nothing{}).forget(), std::invalid_argument);
}

TEST(ForEachAsync, StopsAtAFaultAndWaitsForWhatIsRunning) {
  const task_source<> running;
  int items[] = {0, 1, 2};
  task<> all = for_each_async(items, 2, [&](int& item) {
    if (item++ != 0) throw std::runtime_error("boom");
    return running.get_task();
  });
  EXPECT_FALSE(all.is_completed());
  running.set_result();
  EXPECT_EQ(thrown_by(all), "boom");
  EXPECT_EQ(ints(items, items + 3), (ints{1, 2, 2}));
}

TEST(ForEachAsync, CallsOnTheContextWithTheCallersLocals) {
  event_loop loop;
  async_local<int> local;
  int sum = 0;
  local.set(1);
  loop.run([&] {
    task<> all = for_each_async(ints(10), 2, [&](int) {
      EXPECT_EQ(scheduler::current(), &loop);
      sum += local.get();
      return run(nothing{});
    });
    local.reset();
    return all;
  });
  EXPECT_EQ(sum, 10);
}

} // namespace testing_support
