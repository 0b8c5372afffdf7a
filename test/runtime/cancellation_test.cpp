#include "support.hpp"

namespace testing_support {

TEST(Cancellation, ADefaultTokenIsNeverCancelled) {
  const cancellation_token token;
  EXPECT_FALSE(token.can_be_canceled());
  EXPECT_NO_THROW(token.throw_if_cancellation_requested());
  const auto registration = token.on_cancel([] { ADD_FAILURE(); });
}

TEST(Cancellation, CallbacksRunOnceNewestFirstOrAtOnceWhenLate) {
  const cancellation_source source;
  ints order;
  const auto note = [&](int id) {
    return source.token().on_cancel([&order, id] { order.push_back(id); });
  };
  auto first = note(1), removed = note(2), third = note(3);
  removed.unregister();
  source.cancel();
  source.cancel();
  const auto late = note(4);
  EXPECT_EQ(order, (ints{3, 1, 4}));
  EXPECT_THROW(source.token().throw_if_cancellation_requested(), operation_canceled);
}

TEST(Cancellation, ACallbackMayEndItsRegistrationAndItsSource) {
  auto source = std::make_unique<cancellation_source>();
  cancellation_registration registration;
  std::string seen;
  registration = source->token().on_cancel([&, text = std::string(40, 'x')] {
    registration.unregister();
    source.reset();
    seen = text;
  });
  source->cancel();
  EXPECT_EQ(seen.size(), 40U);
}

TEST(Cancellation, AThrowingCallbackStopsNoOther) {
  unobserved_log log;
  const cancellation_source source;
  const auto older = source.token().on_cancel([] { throw std::runtime_error("older"); });
  const auto newer = source.token().on_cancel([] { throw std::range_error("newer"); });
  EXPECT_THROW(source.cancel(), std::range_error);
  EXPECT_EQ(log.messages(), strings{"older"});
}

TEST(Cancellation, LinksGoOneWayAndOutliveTheLinkedSource) {
  const cancellation_source first, second;
  cancellation_source::linked(first.token(), second.token()).cancel();
  EXPECT_FALSE(first.is_cancellation_requested());
  const cancellation_token token =
      cancellation_source::linked(first.token(), cancellation_token(), second.token()).token();
  second.cancel();
  EXPECT_TRUE(token.is_cancellation_requested());
  EXPECT_TRUE(cancellation_source::linked(second.token()).is_cancellation_requested());
}

TEST(Cancellation, ACountdownReplacesTheOneBefore) {
  const cancellation_source source;
  source.cancel_after(1h);
  source.cancel_after(1ms);
  EXPECT_THROW(delay(1h, source.token()).get(), operation_canceled);
  EXPECT_EQ(delay(0s, source.token()).status(), task_status::canceled);
}

TEST(WithTimeout, GivesAResultThatIsInTime) {
  const task_source<int> source;
  task<int> limited = with_timeout(source.get_task(), 1h);
  source.set_result(1);
  EXPECT_EQ(limited.get(), 1);
  EXPECT_EQ(with_timeout(from_result(2), 0s).get(), 2);
  EXPECT_EQ(with_timeout([](const cancellation_token&) { return from_result(3); }, 1h).get(), 3);
}

TEST(WithTimeout, ALateTaskRunsOnAndItsFaultIsReported) {
  unobserved_log log;
  const task_source<> source;
  EXPECT_THROW(with_timeout(source.get_task(), 1ms).get(), timeout_error);
  source.set_exception(fault("late"));
  EXPECT_EQ(log.messages(), strings{"late"});
}

TEST(WithTimeout, CancelsACallableAndWaitsForItsEnd) {
  bool cleaned_up = false;
  const auto slow = [&](cancellation_token token) {
    return delay(1h, token).then([](task<>) { return delay(2ms); }).then([&](task<>) {
      cleaned_up = true;
      return from_canceled();
    });
  };
  EXPECT_THROW(with_timeout(slow, 1ms).get(), timeout_error);
  EXPECT_TRUE(cleaned_up);
}

TEST(WithTimeout, KeepsACallablesOwnFaultOrCancellation) {
  const auto failing = [](cancellation_token token) {
    return delay(1h, token).then([](task<>) { throw std::runtime_error("cleanup"); });
  };
  EXPECT_EQ(thrown_by(with_timeout(failing, 1ms)), "cleanup");
  EXPECT_THROW(with_timeout([](cancellation_token) { return from_canceled(); }, 1h).get(),
               operation_canceled);
}

} // namespace testing_support
