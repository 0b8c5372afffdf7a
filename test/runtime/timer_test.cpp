// A context serves its own timers, and nobody else's wait depends on its doing so.
#include "support.hpp"

#include <future>
#include <optional>

namespace testing_support {
namespace {

// Time passes only when it is told to.
class simulated_scheduler : public timer_scheduler {
public:
  ~simulated_scheduler() override { end_context(); }

  void post(continuation work) override { queue_.push_back(work); }

  void run_until_idle() {
    const scheduler_scope scope(*this);
    for (;;) {
      for (; !queue_.empty(); queue_.pop_front()) queue_.front()();
      if (alarm_ == time_point::max()) return;
      time_ = alarm_;
      run_timers();
    }
  }

private:
  void set_alarm(time_point when) noexcept override { alarm_ = when; }
  std::optional<time_point> simulated_time() const noexcept override { return time_; }

  std::deque<continuation> queue_;
  time_point time_, alarm_ = time_point::max();
};

} // namespace

TEST(Timers, FollowTheSchedulersClockInOrderWhileOthersAreRemoved) {
  simulated_scheduler context;
  std::vector<task<>> dropped;
  ints order, expected;
  {
    const scheduler_scope scope(context);
    for (int index = 0; index < 200; ++index) {
      const int hours = index * 73 % 200 + 1;
      task<> timer = delay(std::chrono::hours(hours));
      if (hours % 3 == 0)
        dropped.push_back(std::move(timer));
      else
        timer.then([&, hours](task<>) { order.push_back(hours); }).forget();
      if ((index + 1) % 3 != 0) expected.push_back(index + 1);
    }
  }
  dropped.clear();
  context.run_until_idle();
  EXPECT_EQ(order, expected);
  EXPECT_EQ(context.now().time_since_epoch(), 200h);
}

TEST(Timers, AreServedByALoopThatIsNeverIdle) {
  task<> busy;
  event_loop().run([&] {
    busy = await_each(1'000'000'000, [](int) { return yield(); });
    return delay(1ms);
  });
  EXPECT_EQ(busy.status(), task_status::canceled);
}

TEST(Timers, ATokenThatIsPolledOnTheLoopSeesItsDeadline) {
  const auto compute = [&](const cancellation_token& outer) {
    const cancellation_token token = cancellation_source::linked(outer).token();
    while (!token.is_cancellation_requested()) std::this_thread::yield();
    token.throw_if_cancellation_requested();
  };
  EXPECT_THROW(event_loop().run([&] { return with_timeout(compute, 1ms); }), timeout_error);
}

TEST(Timers, ALaterCountdownMovesTheDeadlineOfLinkedTokens) {
  event_loop().run([] {
    const cancellation_source source;
    const cancellation_token token = cancellation_source::linked(source.token()).token();
    source.cancel_after(20ms);
    source.cancel_after(1h);
    const bool ran_out_first = source.is_cancellation_requested();
    return delay(30ms).then(
        [=](task<>) { EXPECT_EQ(token.is_cancellation_requested(), ran_out_first); });
  });
}

TEST(Timers, FireAfterTheirLoopHasStoppedOrGone) {
  for (const bool is_gone : {false, true}) {
    auto loop = std::make_unique<event_loop>();
    const cancellation_source source;
    std::promise<void> called;
    cancellation_registration registration;
    task<> timer;
    loop->run([&] {
      timer = delay(2ms);
      registration = source.token().on_cancel([&] { called.set_value(); });
      source.cancel_after(2ms);
    });
    if (is_gone) loop.reset();
    called.get_future().wait();
    timer.wait();
    EXPECT_EQ(timer.status(), task_status::completed);
  }
}

TEST(Timers, FireWhileTheirLoopIsInsideAnother) {
  const auto until_cancelled = [](const cancellation_token& token) {
    const task_source<> source;
    return source.get_task().then([kept = token.on_cancel([source] { source.set_canceled(); })](
                                      task<> ended) { ended.get(); });
  };
  event_loop().run([&] {
    const cancellation_source source;
    source.cancel_after(1ms);
    task<> timer = delay(1ms);
    event_loop().run([&] { return std::move(timer); });
    EXPECT_THROW(event_loop().run([&] { return until_cancelled(source.token()); }),
                 operation_canceled);
  });
}

TEST(Timers, ABlockedLoopHoldsUpOnlyItsOwnCallbacks) {
  const cancellation_source source;
  const task_source<std::thread::id> called_on;
  cancellation_registration registration;
  const std::thread::id thread = event_loop().run([&] {
    const cancellation_token token = cancellation_source::linked(source.token()).token();
    registration = token.on_cancel([&] { called_on.set_result(std::this_thread::get_id()); });
    source.cancel_after(1ms);
    task<> timer = delay(1ms);
    std::thread([&] {
      timer.get();
      EXPECT_THROW(delay(1h, token).get(), operation_canceled);
    }).join();
    return called_on.get_task();
  });
  EXPECT_EQ(thread, std::this_thread::get_id());
}

TEST(Timers, AFunctionOfADeadLoopIsAbandonedWhenItsDelayEnds) {
  task<> orphan;
  event_loop().run([&] { orphan = await_each(1000, [](int) { return delay(2ms); }); });
  EXPECT_THROW(orphan.get(), operation_canceled);
}

} // namespace testing_support
