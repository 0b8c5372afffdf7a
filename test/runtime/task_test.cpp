#include "support.hpp"

#include <functional>

namespace testing_support {

TEST(Task, ReadyTasksReportTheirStatus) {
  EXPECT_EQ(completed_task().status(), task_status::completed);
  EXPECT_EQ(from_result(7).get(), 7);
  EXPECT_EQ(from_result<std::string>("text").get(), "text");
  EXPECT_EQ(from_canceled<int>().status(), task_status::canceled);
  task<int> failed = from_exception<int>(fault("boom"));
  EXPECT_EQ(failed.status(), task_status::faulted);
  EXPECT_EQ(thrown_by(failed), "boom");
  EXPECT_THROW(from_exception(nullptr).forget(), std::invalid_argument);
}

TEST(Task, AnLvalueGivesItsResultRepeatedlyAndAnRvalueMovesItOut) {
  task<std::unique_ptr<int>> owner = from_result(std::make_unique<int>(3));
  EXPECT_EQ(&owner.get(), &owner.get());
  EXPECT_EQ(*std::move(owner).get(), 3);
}

TEST(Task, UseAfterAMoveThrows) {
  task<int> first = from_result(1);
  const task<int> second = std::move(first);
  EXPECT_THROW(first.get(), std::logic_error);
  EXPECT_THROW(first.then(nothing{}).forget(), std::logic_error);
  EXPECT_THROW(static_cast<void>(first.share()), std::logic_error);
  EXPECT_THROW(when_any(first).forget(), std::logic_error);
}

TEST(Task, ASecondAwaiterThrowsAndTheFirstStillResumes) {
  const task_source<int> source;
  task<int> awaited = source.get_task();
  const auto borrow = [&]() -> task<int>& { return awaited; };
  task<> first = await_once(borrow);
  EXPECT_THROW(await_once(borrow).get(), std::logic_error);
  EXPECT_THROW(when_all(std::move(awaited)).forget(), std::logic_error);
  source.set_result(1);
  EXPECT_EQ(first.status(), task_status::completed);
}

TEST(Task, OnlyAnUnseenFaultIsReportedAndOnlyOnce) {
  unobserved_log log;
  from_exception(fault("dropped")).forget();
  from_exception(fault("waited for")).wait();
  EXPECT_EQ(from_exception(fault("listed")).exceptions().size(), 1U);
  EXPECT_EQ(thrown_by(from_exception(fault("thrown"))), "thrown");
  from_exception(std::make_exception_ptr(operation_canceled())).forget();
  const task_source<> late;
  late.get_task().forget();
  late.set_exception(fault("late"));
  EXPECT_EQ(log.messages(), (strings{"dropped", "waited for", "late"}));
}

TEST(Task, AVoidFunctionsExceptionGoesToTheUnhandledHandler) {
  strings seen;
  const exception_handler outer = set_unhandled_exception_handler(
      [&](const std::exception_ptr& error) { seen.push_back(message_of(error)); });
  const task_source<> source;
  await_once<void>([] { return from_exception(fault("early")); });
  await_once<void>([&] { return source.get_task(); });
  source.set_exception(fault("late"));
  set_unhandled_exception_handler(outer);
  EXPECT_EQ(seen, (strings{"early", "late"}));
}

TEST(Then, RunsWhateverTheOutcomeAndUnwraps) {
  const task_source<int> first, second;
  task<int> chained = first.get_task().then([&](task<int> finished) {
    EXPECT_EQ(thrown_by(finished), "boom");
    return second.get_task();
  });
  first.set_exception(fault("boom"));
  EXPECT_FALSE(chained.is_completed());
  second.set_result(2);
  EXPECT_EQ(chained.then([](task<int>& finished) { return finished.get() + 1; }).get(), 3);
}

TEST(Then, RunsOnTheContextWithTheCallersLocals) {
  manual_scheduler context;
  async_local<int> local;
  const task_source<> source;
  task<int> chained;
  {
    const scheduler_scope scope(context);
    local.set(5);
    chained = source.get_task().then([&](const task<>&) { return local.get(); });
    local.reset();
  }
  source.set_result();
  EXPECT_FALSE(chained.is_completed());
  EXPECT_EQ(context.drain(), 1);
  EXPECT_EQ(chained.get(), 5);
}

TEST(SharedTask, ResumesEveryAwaiterInOrderWithOneValue) {
  const task_source<std::string> source;
  const shared_task<std::string> shared = source.get_task().share();
  ints order;
  for (int index = 0; index < 3; ++index)
    await_once([&] { return shared; },
               [&, index](const std::string& value) {
                 EXPECT_EQ(&value, &shared.get());
                 order.push_back(index);
               })
        .forget();
  EXPECT_EQ(shared.status(), task_status::running);
  source.set_result("text");
  EXPECT_EQ(order, (ints{0, 1, 2}));
}

TEST(SharedTask, ReportsAFaultOnlyIfNoCopySawIt) {
  unobserved_log log;
  EXPECT_EQ(thrown_by(from_exception(fault("seen")).share()), "seen");
  EXPECT_EQ(messages_of(from_exception(fault("listed")).share().exceptions()), strings{"listed"});
  static_cast<void>(from_exception(fault("unseen")).share());
  EXPECT_EQ(log.messages(), strings{"unseen"});
}

TEST(LazyTask, StartsWhenAwaitedOrStarted) {
  int calls = 0;
  const auto make = [&] {
    return await_each<lazy_task<int>>(
        0, [](int) { return completed_task(); }, nothing{}, [&] { return ++calls; });
  };
  lazy_task<int> first = make(), second = make();
  EXPECT_EQ(calls, 0);
  EXPECT_EQ(second.start().get(), 1);
  EXPECT_THROW(second.start().forget(), std::logic_error);
  ints seen;
  await_each(
      2, [&](int) -> lazy_task<int>& { return first; }, [&](int value) { seen.push_back(value); })
      .get();
  await_once(make, [&](int value) { seen.push_back(value); }).get();
  EXPECT_EQ(seen, (ints{2, 2, 3}));
  EXPECT_EQ(run(make).get(), 4);
}

TEST(LazyTask, DroppedUnstartedOnlyDestroysItsArguments) {
  const auto argument = std::make_shared<int>(0);
  {
    const auto unstarted = await_once<lazy_task<>>([argument] {
      ++*argument;
      return completed_task();
    });
    EXPECT_EQ(argument.use_count(), 2);
  }
  EXPECT_EQ(argument.use_count(), 1);
  EXPECT_EQ(*argument, 0);
}

TEST(TaskSource, TheFirstSetWins) {
  const task_source<int> source;
  const task_source<int> copy = source;
  task<int> result = source.get_task();
  EXPECT_THROW(copy.get_task().forget(), std::logic_error);
  EXPECT_TRUE(copy.try_set_result(1));
  EXPECT_FALSE(source.try_set_result(2));
  EXPECT_FALSE(source.try_set_canceled());
  EXPECT_FALSE(source.try_set_exception(fault("late")));
  EXPECT_THROW(source.set_result(3), std::logic_error);
  EXPECT_EQ(result.get(), 1);
}

TEST(TaskSource, CarriesReferences) {
  int target = 0;
  const task_source<int&> source;
  source.set_result(target);
  EXPECT_EQ(&source.get_task().get(), &target);
}

TEST(TaskSource, DroppingOrOverwritingTheLastCopyBreaksThePromise) {
  task_source<> source;
  task<> result = source.get_task();
  {
    const task_source<> copy = source;
    source = task_source<>();
    EXPECT_FALSE(result.is_completed());
  }
  EXPECT_THROW(result.get(), broken_promise);
}

TEST(TaskSource, MayBeDestroyedByTheFunctionItResumes) {
  auto source = std::make_unique<task_source<>>();
  task<> waiting = await_once([&] { return source->get_task(); }, [&] { source.reset(); });
  source->set_result();
  EXPECT_EQ(waiting.status(), task_status::completed);
}

TEST(TaskSource, CanRefuseToResumeInline) {
  const task_source<> plain(run_continuations_asynchronously);
  task<> pooled = await_once([&] { return plain.get_task(); },
                             [] { EXPECT_TRUE(default_pool().owns_this_thread()); });
  plain.set_result();
  pooled.get();

  manual_scheduler context;
  const scheduler_scope scope(context);
  const task_source<> on_context(run_continuations_asynchronously);
  task<> queued = await_once([&] { return when_all(on_context.get_task()); });
  on_context.set_result();
  EXPECT_FALSE(queued.is_completed());
  context.drain();
  EXPECT_TRUE(queued.is_completed());
}

TEST(FromCallback, CompletesInsideStartOrLater) {
  EXPECT_EQ(from_callback<int>([](auto done) { done(1); }).get(), 1);
  std::function<void()> saved;
  task<> later = from_callback<void>([&](auto done) { saved = done; });
  EXPECT_FALSE(later.is_completed());
  saved();
  EXPECT_EQ(later.status(), task_status::completed);
}

TEST(FromCallback, LosesNoFailure) {
  unobserved_log log;
  EXPECT_EQ(thrown_by(from_callback<int>([](auto done) { done.fail(fault("failed")); })), "failed");
  EXPECT_EQ(thrown_by(from_callback<int>([](auto) { throw std::runtime_error("threw"); })),
            "threw");
  EXPECT_THROW(from_callback<int>(nothing{}).get(), broken_promise);
  const auto twice = [](auto done) {
    done(1);
    done.fail(fault("late"));
  };
  EXPECT_EQ(from_callback<int>(twice).get(), 1);
  EXPECT_EQ(log.messages(), strings{"late"});
}

} // namespace testing_support
