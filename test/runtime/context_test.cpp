// A function keeps its own context, and is abandoned when that is gone.
#include "support.hpp"

#include <atomic>
#include <functional>

namespace testing_support {
namespace {

// Calls a function when the last copy of it is destroyed.
std::shared_ptr<void> at_end(std::function<void()> call) {
  return {nullptr, [last = std::move(call)](void*) { last(); }};
}

task<> must_not_resume(const task_source<>& source, std::shared_ptr<void> local = nullptr) {
  return await_once([source, local] { return source.get_task(); }, [] { ADD_FAILURE(); });
}

} // namespace

TEST(Context, AFunctionWithNoneDoesNotAdoptItsWakers) {
  const task_source<> source;
  const shared_task<> shared = source.get_task().share();
  int resumed = 0;
  const auto check = [&](auto&&...) {
    EXPECT_EQ(scheduler::current(), nullptr);
    ++resumed;
  };
  await_once([&] { return shared; }, check).forget();
  when_all(with_timeout(shared, 1h)).then(check).forget();
  event_loop loop;
  loop.run([&] {
    await_once([&] { return shared.configure_await(false); }, check).forget();
    source.set_result();
    EXPECT_EQ(scheduler::current(), &loop);
  });
  EXPECT_EQ(resumed, 3);
}

#if defined(MOVENEXT_GNU) // Standard C++ has no way to hide them.
TEST(Context, AWokenFunctionSeesNoExceptionOfItsWakers) {
  int resumed = 0;
  const auto check = [&] {
    EXPECT_EQ(std::uncaught_exceptions(), 0);
    EXPECT_FALSE(std::current_exception());
    ++resumed;
  };
  const auto wake_while_throwing = [&] {
    const task_source<> first, second;
    auto both = when_all(await_once([&] { return first.get_task(); }, check),
                         await_once([&] { return second.get_task(); }, check));
    try {
      const auto waker = at_end([&] { first.set_result(); });
      throw std::range_error("boom");
    } catch (const std::range_error&) {
      second.set_result();
      EXPECT_EQ(message_of(std::current_exception()), "boom");
    }
    EXPECT_EQ(std::uncaught_exceptions(), 0);
    return both;
  };
  wake_while_throwing().get();
  event_loop().run(wake_while_throwing);
  EXPECT_EQ(resumed, 4);
}
#endif

TEST(Context, AFunctionThatUnwindsEndsBeforeTheOneItWakesResumes) {
  const auto start_thrower = [](const task_source<>& woken, const task_source<>& thrower,
                                std::string& order) {
    return await_once([=] { return thrower.get_task(); },
                      [woken, &order] {
                        const auto outer = at_end([&] { order += "unwound "; });
                        const auto inner = at_end([&] { woken.set_result(); });
                        throw operation_canceled();
                      });
  };
  for (const bool has_context : {false, true}) {
    const task_source<> woken, thrower;
    std::string order;
    const auto start = [&] {
      start_thrower(woken, thrower, order).forget();
      task<> second = await_once([&] { return woken.get_task(); }, [&] { order += "resumed"; });
      thrower.set_result();
      return second;
    };
    has_context ? event_loop().run(start) : start().get();
    EXPECT_EQ(order, "unwound resumed");
  }
}

TEST(Abandonment, DestroysTheLocalsWhenTheFunctionWouldHaveResumed) {
  const task_source<> early, late;
  task<> queued, waiting;
  int ended = 0;
  {
    event_loop loop;
    loop.run([&] {
      queued = must_not_resume(early, at_end([&] { ++ended; }));
      waiting = must_not_resume(late, at_end([&] { ++ended; }));
    });
    early.set_result();
    EXPECT_EQ(ended, 0);
  }
  EXPECT_EQ(queued.status(), task_status::canceled);
  EXPECT_EQ(ended, 1);
  for (int count = 0; count < 5000; ++count) event_loop().run(nothing{});
  event_loop().run([&] {
    late.set_result();
    return await_once(yield);
  });
  EXPECT_EQ(waiting.status(), task_status::canceled);
  EXPECT_EQ(ended, 2);
}

TEST(Abandonment, AppliesToAnyScheduler) {
  const task_source<> early, late;
  task<> queued, waiting;
  {
    manual_scheduler context;
    {
      const scheduler_scope scope(context);
      queued = must_not_resume(early);
      waiting = must_not_resume(late);
    }
    early.set_result();
  }
  late.set_result();
  EXPECT_EQ(when_all(std::move(queued), std::move(waiting)).status(), task_status::canceled);
}

TEST(Abandonment, CancelsCallsThatHadNotBeenMade) {
  const task_source<> first, second;
  task<> posted, chained, looping;
  int calls = 0;
  {
    event_loop loop;
    loop.run([&] {
      posted = run(loop, [&] { ++calls; });
      chained = first.get_task().then([&](task<>) { ++calls; });
      looping = for_each_async(ints(2), 1, [&](int) { return second.get_task(); });
    });
  }
  first.set_result();
  second.set_result();
  for (task<>* ended : {&posted, &chained, &looping})
    EXPECT_EQ(ended->status(), task_status::canceled);
  EXPECT_EQ(calls, 0);
}

TEST(Abandonment, GivesBackWhatTheFunctionHadNotYetRead) {
  channel<int> items(1);
  event_loop().run([&] { await_once([&] { return items.receive(); }).forget(); });
  items.send(1).get();
  EXPECT_EQ(items.try_receive(), 1);
}

TEST(Abandonment, ReportsAFaultButNotTheTeardown) {
  unobserved_log log;
  const task_source<> failing;
  {
    const task_source<> dropped;
    event_loop().run([&] {
      await_once<void>([&] { return failing.get_task(); });
      await_once<void>([&] { return dropped.get_task(); });
    });
  }
  failing.set_exception(fault("boom"));
  EXPECT_EQ(log.messages(), strings{"boom"});
}

TEST(Abandonment, AnAwaiterElsewhereResumesAfterwards) {
  auto loop = std::make_unique<event_loop>();
  task<> first, second;
  loop->run([&] {
    first = await_once(yield);
    second = await_once(yield);
  });
  task<> watcher = first.then([&](task<> ended) {
    EXPECT_EQ(ended.status(), task_status::canceled);
    EXPECT_EQ(second.status(), task_status::canceled);
    EXPECT_EQ(scheduler::current(), nullptr);
  });
  loop.reset();
  EXPECT_EQ(watcher.status(), task_status::completed);
}

TEST(Abandonment, TakesTheFunctionsOfOneLoopOneAtATime) {
  const std::vector<task_source<>> sources(2000);
  std::atomic<int> inside{0}, overlaps{0}, ended{0};
  const auto end = [&] {
    overlaps += ++inside != 1;
    std::this_thread::yield();
    --inside;
    ++ended;
  };
  event_loop().run([&] {
    for (const task_source<>& source : sources) must_not_resume(source, at_end(end)).forget();
  });
  const auto wake_all = [&] {
    for (const task_source<>& source : sources) source.try_set_result();
  };
  std::thread other(wake_all);
  wake_all();
  other.join();
  EXPECT_EQ(ended, 2000);
  EXPECT_EQ(overlaps, 0);
}

TEST(Abandonment, FailsAFunctionWhoseContextKeepsRefusingIt) {
  struct full_scheduler : scheduler {
    void post(continuation) override { throw std::bad_alloc(); }
  } context;
  const task_source<> source(run_continuations_asynchronously);
  const scheduler_scope scope(context);
  task<> refused = must_not_resume(source);
  source.set_result();
  EXPECT_THROW(refused.get(), std::bad_alloc);
}

TEST(ContextHandle, ResumesOnTheContextOrAbandons) {
  struct parking {
    bool is_completed() const { return false; }
    void on_completed(continuation next) const {
      resume = [next, home = context_handle::current()] { home.resume(next); };
    }
    void get_result() const {}

    std::function<void()>& resume;
  };
  std::function<void()> resume;
  int resumed = 0;
  task<> waiting;
  {
    event_loop loop;
    loop.run(
        [&] { waiting = await_each(2, [&](int) { return parking{resume}; }, [&] { ++resumed; }); });
    std::exchange(resume, nullptr)();
    EXPECT_EQ(resumed, 0);
    loop.run([] { return await_once(yield); });
  }
  resume();
  EXPECT_EQ(waiting.status(), task_status::canceled);
  EXPECT_EQ(resumed, 1);
}

} // namespace testing_support
