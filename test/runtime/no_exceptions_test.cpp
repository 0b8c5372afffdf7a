// The runtime at work under -fno-exceptions and -fno-rtti.
#include "machines.hpp"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

using namespace testing_support;
using namespace std::chrono_literals;

#define CHECK(condition)                                                                           \
  ((condition) ? void() : (std::fprintf(stderr, "failed: %s\n", #condition), std::abort()))

int main() {
  event_loop loop;
  async_local<int> local;
  local.set(2);
  CHECK(loop.run([&] { return run([&] { return local.get(); }); }) == 2);
  CHECK(from_result(1).then([](task<int> one) { return one.get() + 1; }).share().get() == 2);
  CHECK(std::get<0>(when_all(from_result(3), delay(1ms)).get()) == 3);
  CHECK(from_callback<int>([](auto done) { done(4); }).get() == 4);
  CHECK(with_timeout([](cancellation_token) { return 5; }, 1h).get() == 5);
  CHECK(count_to(2).next().get() == 0);
  CHECK(await_once<lazy_task<>>(completed_task).start().is_completed());

  task_group group;
  task<> slow = delay(1h, group.token()), fast = delay(1ms);
  CHECK(when_any(slow, fast).get() == 1);
  group.cancel();
  CHECK(slow.status() == task_status::canceled);
  group.add(std::move(slow));
  CHECK(group.join().status() == task_status::completed);

  channel<int> items(0);
  async_mutex mutex;
  std::vector<task<>> senders;
  senders.push_back(
      for_each_async(std::vector<int>{6}, 1, [&](int item) { return items.send(item); }));
  CHECK(items.receive().get() == 6);
  CHECK(when_each(std::move(senders)).next().get()->is_completed());
  CHECK(mutex.lock().get());
}
