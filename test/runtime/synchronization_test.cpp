#include "support.hpp"

namespace testing_support {

TEST(AsyncMutex, ServesWaitersInOrderAndLetsNobodyOvertake) {
  async_mutex mutex;
  async_mutex::guard held = mutex.lock().get();
  task<async_mutex::guard> second = mutex.lock(), third = mutex.lock();
  held.release();
  EXPECT_FALSE(mutex.try_lock());
  EXPECT_TRUE(second.is_completed());
  EXPECT_FALSE(third.is_completed());
  second.forget();
  EXPECT_TRUE(third.is_completed());
  third.forget();
  EXPECT_TRUE(mutex.try_lock());
}

TEST(AsyncSemaphore, ACancelledWaiterTakesNoPermit) {
  async_semaphore semaphore(2);
  const cancellation_source source;
  auto first = semaphore.acquire(source.token()).get(), second = semaphore.try_acquire();
  auto canceled = semaphore.acquire(source.token()), patient = semaphore.acquire();
  source.cancel();
  EXPECT_EQ(canceled.status(), task_status::canceled);
  first.release();
  EXPECT_TRUE(patient.is_completed());
  second.release();
  EXPECT_EQ(semaphore.acquire(source.token()).status(), task_status::canceled);
  EXPECT_EQ(semaphore.available(), 1U);
}

TEST(AsyncSemaphore, DestructionFailsTheWaiters) {
  auto waiting = async_semaphore(0).acquire();
  EXPECT_THROW(static_cast<void>(waiting.get()), broken_promise);
}

TEST(Channel, ASenderWaitsWhileItIsFull) {
  channel<std::unique_ptr<int>> items(1);
  EXPECT_TRUE(items.send(std::make_unique<int>(1)).is_completed());
  auto spare = std::make_unique<int>(2);
  EXPECT_FALSE(items.try_send(std::move(spare)));
  task<> blocked = items.send(std::move(spare));
  EXPECT_FALSE(blocked.is_completed());
  EXPECT_EQ(**items.receive().get(), 1);
  EXPECT_TRUE(blocked.is_completed());
  EXPECT_EQ(**items.try_receive(), 2);
  EXPECT_FALSE(items.try_receive());
}

TEST(Channel, CapacityZeroIsARendezvous) {
  channel<int> items(0);
  EXPECT_FALSE(items.try_send(1));
  auto first = items.receive(), second = items.receive();
  EXPECT_TRUE(items.try_send(2));
  EXPECT_TRUE(items.send(3).is_completed());
  EXPECT_EQ(first.get(), 2);
  EXPECT_EQ(second.get(), 3);
  task<> sent = items.send(4);
  EXPECT_FALSE(sent.is_completed());
  EXPECT_EQ(items.try_receive(), 4);
  EXPECT_TRUE(sent.is_completed());
}

TEST(Channel, KeepsOrderWhileItsBufferGrows) {
  channel<std::string> items(SIZE_MAX);
  int received = 0;
  for (int sent = 0; sent < 200; ++sent) {
    EXPECT_TRUE(items.try_send(std::to_string(sent)));
    if (sent % 3 != 0) continue;
    EXPECT_EQ(items.try_receive(), std::to_string(received++));
  }
  while (const auto item = items.try_receive()) EXPECT_EQ(item, std::to_string(received++));
  EXPECT_EQ(received, 200);
}

TEST(Channel, ClosingFailsSendersAndLetsReceiversDrain) {
  channel<int> items(1);
  items.send(1).get();
  task<> blocked = items.send(2);
  EXPECT_TRUE(items.close());
  EXPECT_FALSE(items.close(fault("ignored")));
  EXPECT_THROW(blocked.get(), channel_closed);
  EXPECT_THROW(items.send(3).get(), channel_closed);
  EXPECT_FALSE(items.try_send(4));
  EXPECT_EQ(items.receive().get(), 1);
  EXPECT_EQ(items.receive().get(), std::nullopt);
}

TEST(Channel, ClosingWithAnExceptionThrowsItToReceivers) {
  channel<int> items(1);
  auto waiting = items.receive();
  items.close(fault("broken"));
  EXPECT_EQ(thrown_by(waiting), "broken");
  EXPECT_EQ(thrown_by(items.receive()), "broken");
}

TEST(Channel, ACancelledCallMovesNoItem) {
  channel<int> items(0);
  const cancellation_source for_receive, for_send;
  auto received = items.receive(for_receive.token());
  for_receive.cancel();
  EXPECT_EQ(received.status(), task_status::canceled);
  task<> sent = items.send(1, for_send.token());
  EXPECT_FALSE(sent.is_completed());
  for_send.cancel();
  EXPECT_EQ(sent.status(), task_status::canceled);
  EXPECT_FALSE(items.try_receive());
}

TEST(Channel, MayBeDestroyedByAReceiverThatClosingResumes) {
  auto items = std::make_unique<channel<int>>(0);
  const cancellation_source source;
  task<> first = items->receive().then([&](auto) {
    items.reset();
    source.cancel();
  });
  auto second = items->receive(source.token());
  items->close();
  EXPECT_EQ(second.get(), std::nullopt);
}

} // namespace testing_support
