// A wait that is dropped or late has no effect, and a result is never thrown away for being late.
#include "support.hpp"

#include <optional>

namespace testing_support {
namespace {

using receipt = task<std::optional<int>>;

ints drain(channel<int>& items) {
  ints all;
  while (const std::optional<int> item = items.try_receive()) all.push_back(*item);
  return all;
}

void fill(channel<int>& items, const ints& all) {
  for (const int item : all) ASSERT_TRUE(items.try_send(item));
}

} // namespace

TEST(Withdrawal, ADroppedWaitLeavesItsQueue) {
  channel<int> items(0);
  items.receive().forget();
  EXPECT_FALSE(items.try_send(1));

  async_mutex mutex;
  async_mutex::guard held = mutex.try_lock();
  mutex.lock().forget();
  task<async_mutex::guard> next = mutex.lock();
  held.release();
  EXPECT_TRUE(next.get());
}

TEST(Withdrawal, ADroppedSendStillDelivers) {
  channel<int> items(0);
  items.send(1).forget();
  EXPECT_EQ(drain(items), ints{1});
}

TEST(Withdrawal, UnreadItemsGoBackInTheirOrder) {
  channel<int> items(4);
  receipt first = items.receive();
  fill(items, {1, 2, 3, 4, 5});
  receipt second = items.receive(), third = items.receive(), read = items.receive();
  EXPECT_EQ(read.get(), 4);
  first.wait();
  EXPECT_EQ(second.status(), task_status::completed);
  for (receipt* dropped : {&second, &first, &read, &third}) dropped->forget();
  EXPECT_FALSE(items.try_send(6));
  items.receive().forget();
  EXPECT_EQ(drain(items), (ints{1, 2, 3, 5}));
}

TEST(Withdrawal, AnUnreadItemGoesToAWaitingReceiverOrStaysInAClosedChannel) {
  channel<int> items(0);
  receipt first = items.receive(), second = items.receive();
  items.send(1).get();
  first.forget();
  EXPECT_TRUE(second.is_completed());
  items.close();
  second.forget();
  EXPECT_EQ(items.receive().get(), 1);
  EXPECT_EQ(items.receive().get(), std::nullopt);
}

TEST(Withdrawal, AReturnedItemTakesRoomFromSenders) {
  channel<int> items(1);
  fill(items, {1});
  receipt unread = items.receive();
  fill(items, {2});
  task<> blocked = items.send(3);
  unread.forget();
  EXPECT_EQ(items.try_receive(), 1);
  EXPECT_FALSE(blocked.is_completed());
  EXPECT_EQ(drain(items), (ints{2, 3}));
}

TEST(Withdrawal, TasksAndPermitsMayOutliveWhatTheyCameFrom) {
  const auto item = std::make_shared<int>();
  task<std::optional<std::shared_ptr<int>>> unread;
  async_mutex::guard held;
  {
    channel<std::shared_ptr<int>> items(3);
    for (int count = 0; count < 3; ++count) items.try_send(item);
    unread = items.receive();
    items.receive().forget();
    held = async_mutex().try_lock();
  }
  EXPECT_EQ(item.use_count(), 2);
  unread.forget();
  EXPECT_EQ(item.use_count(), 1);
}

TEST(Withdrawal, GoesThroughCombinators) {
  channel<int> items(8);
  const auto pass_token = [&](cancellation_token token) { return items.receive(token); };
  const auto drop_each = [&] {
    with_timeout(items.receive(), 1h).forget();
    with_timeout(pass_token, 1h).forget();
    when_all(items.receive(), with_timeout(items.receive(), 1h), delay(0s)).forget();
    when_all(items.receive(), from_canceled()).forget();
    static_cast<void>(items.receive().share());
    std::vector<receipt> several;
    for (int count = 0; count < 3; ++count) several.push_back(items.receive());
    when_all(std::move(several)).forget();
  };
  drop_each();
  fill(items, {1, 2, 3});
  drop_each();
  EXPECT_EQ(drain(items), (ints{1, 2, 3}));

  receipt limited = with_timeout(items.receive(), 1h);
  fill(items, {4});
  limited.forget();
  EXPECT_EQ(drain(items), ints{4});
}

TEST(Withdrawal, WhatACombinatorHandsOnIsTakenOnce) {
  channel<int> items(8);
  auto both = when_all(items.receive(), with_timeout(items.receive(), 1h));
  const shared_task<std::optional<int>> shared = items.receive().share();
  fill(items, {1, 2, 3, 4});
  EXPECT_EQ(*std::get<0>(both.get()) + *std::get<1>(both.get()), 3);
  EXPECT_EQ(shared.get(), 3);
  both.forget();
  EXPECT_EQ(drain(items), ints{4});
}

TEST(Withdrawal, AnItemGoesBackThroughRunAndThen) {
  channel<int> items(4);
  const auto receive = [&] { return items.receive(); };
  fill(items, {1, 2, 3});
  {
    const receipt ran = run([&] { return run(receive); });
    ran.wait();
    const receipt passed = items.receive().then([](receipt finished) { return finished; });
  }
  EXPECT_EQ(run(receive).get(), 1);
  EXPECT_EQ(drain(items), (ints{2, 3}));

  EXPECT_THROW(with_timeout(completed_task().then([&](task<>) { return receive(); }), 1ms).get(),
               timeout_error);
  fill(items, {4});
  EXPECT_EQ(drain(items), ints{4});
}

TEST(Withdrawal, AnItemGoesBackThroughAnyNumberOfLimits) {
  channel<int> items(1);
  receipt nested = items.receive();
  for (int layer = 0; layer < 100; ++layer)
    nested = layer < 50 ? with_timeout(std::move(nested), 1h)
                        : with_timeout([&](auto) { return std::move(nested); }, 1h);
  fill(items, {1});
  nested.forget();
  EXPECT_EQ(drain(items), ints{1});
}

TEST(Withdrawal, ALimitOnASharedReceiveReadsItOnlyIfItIsRead) {
  channel<int> items(1);
  for (const bool reads : {false, true}) {
    {
      receipt limited = with_timeout(items.receive().share(), 1h);
      fill(items, {1});
      if (reads) limited.get();
    }
    EXPECT_EQ(drain(items), reads ? ints{} : ints{1});
  }
}

TEST(Withdrawal, ADroppedRaceFreesItsInputs) {
  const task_source<int> source;
  task<int> input = source.get_task();
  EXPECT_THROW(with_timeout(when_any(input), 1ms).get(), timeout_error);
  when_any(input).forget();
  task<int> next = input.then([](task<int> finished) { return finished.get(); });
  source.set_result(1);
  EXPECT_EQ(next.get(), 1);
}

TEST(Withdrawal, ALateJoinMakesWayForAnother) {
  task_group group;
  const task_source<> slow;
  group.add(slow.get_task());
  EXPECT_THROW(with_timeout(group.join(), 1ms).get(), timeout_error);
  group.join().forget();
  slow.set_exception(fault("boom"));
  EXPECT_EQ(thrown_by(group.join()), "boom");
}

TEST(Withdrawal, ClosingWhenEachDropsItsInputs) {
  channel<int> items(0);
  std::vector<receipt> several;
  for (int count = 0; count < 3; ++count) several.push_back(items.receive());
  stream<receipt> each = when_each(std::move(several));
  fill(items, {1, 2});
  EXPECT_EQ(each.next().get()->get(), 1);
  each.close().get();
  EXPECT_FALSE(items.try_send(3));
  EXPECT_EQ(drain(items), ints{2});
}

TEST(WithTimeout, ALateWaitHasHadNoEffect) {
  channel<int> items(0);
  EXPECT_THROW(with_timeout(items.send(1), 1ms).get(), timeout_error);
  EXPECT_THROW(with_timeout(items.receive(), 1ms).get(), timeout_error);
  EXPECT_FALSE(items.try_send(2));

  channel<int> filled(1);
  fill(filled, {3});
  EXPECT_THROW(with_timeout(when_all(filled.receive(), items.receive()), 1ms).get(), timeout_error);
  EXPECT_EQ(drain(filled), ints{3});
}

TEST(WithTimeout, ALateValueIsStillGiven) {
  const auto stubborn = [](cancellation_token token) {
    return delay(1h, token).then([](task<>) { return 1; });
  };
  EXPECT_EQ(with_timeout(stubborn, 1ms).get(), 1);
}

TEST(WithTimeout, AResultThatIsQueuedOnABusyLoopBeatsTheLimit) {
  const task_source<> source;
  EXPECT_NO_THROW(event_loop().run([&] {
    task<> function = await_once([&] { return source.get_task(); });
    std::thread([&] { source.set_result(); }).join();
    return with_timeout(std::move(function), 1ns);
  }));
}

TEST(WithTimeout, AParentTokenCancelsRatherThanTimesOut) {
  const cancellation_source parent;
  int calls = 0;
  const auto wait = [&](cancellation_token token) {
    ++calls;
    return delay(1h, token);
  };
  EXPECT_THROW(with_timeout(wait, 1ms, parent.token()).get(), timeout_error);
  task<> limited = with_timeout(wait, 1h, parent.token());
  parent.cancel();
  EXPECT_EQ(limited.status(), task_status::canceled);
  EXPECT_EQ(with_timeout(wait, 1h, parent.token()).status(), task_status::canceled);
  EXPECT_EQ(calls, 2);
}

TEST(WithTimeout, TakesASharedTask) {
  const task_source<std::string> source;
  const shared_task<std::string> shared = source.get_task().share();
  task<std::string> first = with_timeout(shared, 1h), late = with_timeout(shared, 1ms),
                    last = with_timeout(shared, 1h);
  EXPECT_THROW(late.get(), timeout_error);
  source.set_result("text");
  EXPECT_EQ(first.get() + last.get() + with_timeout(shared, 0s).get(), "texttexttext");

  const auto owner = from_result(std::make_unique<int>(1)).share();
  EXPECT_EQ(&with_timeout(owner, 1h).get(), &owner.get());
  EXPECT_EQ(thrown_by(with_timeout(from_exception(fault("boom")).share(), 1h)), "boom");
}

} // namespace testing_support
