// Built under AddressSanitizer, where every frame comes from `operator new` and leaks are errors.
#include "heap.hpp"
#include "support.hpp"

#include <sanitizer/asan_interface.h>

namespace testing_support {
namespace {

// Fails the first allocation in `combine(tasks)`, then the second, and so on until it succeeds.
// After each failure the caller must still hold every task.
template <class Combine> void expect_no_task_lost(Combine combine) {
  delay(1ns).get(); // The timer thread's start is not under test.
  for (long allowed = 0;; ++allowed) {
    const std::vector<task_source<int>> sources(6);
    std::vector<task<int>> tasks = tasks_of(sources);
    try {
      heap::failure_countdown = allowed;
      const auto combined = combine(tasks);
      heap::failure_countdown = -1;
      for (const task_source<int>& source : sources) source.set_result(1);
      ASSERT_GT(allowed, 0);
      return;
    } catch (const std::bad_alloc&) {
      for (const task_source<int>& source : sources) source.set_result(1);
      ASSERT_EQ(when_all(std::move(tasks)).get(), ints(6, 1));
    }
  }
}

// The same for a call that takes no task, and may also put the failure in the one it returns.
template <class Call> void expect_bad_alloc_or_success(Call call) {
  for (long allowed = 0;; ++allowed) {
    try {
      heap::failure_countdown = allowed;
      call();
      ASSERT_GE(std::exchange(heap::failure_countdown, -1), 0) << "a failure was swallowed";
      ASSERT_GT(allowed, 0);
      return;
    } catch (const std::bad_alloc&) {
      ASSERT_EQ(heap::failure_countdown, -1);
    }
  }
}

} // namespace

TEST(AllocationFailure, ACombinatorLeavesItsTasksWithTheCaller) {
  using inputs = std::vector<task<int>>;
  expect_no_task_lost([](inputs& in) { return when_all(std::move(in)); });
  expect_no_task_lost([](inputs& in) { return when_all(std::move(in[0]), std::move(in[1])); });
  expect_no_task_lost([](inputs& in) { return when_any(in); });
  expect_no_task_lost([](inputs& in) { return when_each(std::move(in)); });
  expect_no_task_lost([](inputs& in) { return with_timeout(std::move(in[0]), 1h); });
  expect_no_task_lost([](inputs& in) { return in[0].then(nothing{}); });
  expect_no_task_lost([](inputs& in) { return in[0].share(); });
  expect_no_task_lost([](inputs& in) {
    auto group = std::make_unique<task_group>();
    group->add(std::move(in[0]));
    return group;
  });
}

TEST(AllocationFailure, AStubThrowsAndLeaksNothing) {
  const auto argument = std::make_shared<int>();
  const auto ready = [argument] { return completed_task(); };
  expect_bad_alloc_or_success([&] { await_once(ready).get(); });
  expect_bad_alloc_or_success([&] { await_once<lazy_task<>>(ready).start().get(); });
  expect_bad_alloc_or_success([&] { count_to(1, [&](int) { return ready(); }).next().get(); });
  EXPECT_EQ(argument.use_count(), 2);
}

TEST(AllocationFailure, AnOperationThrowsAndLeaksNothing) {
  run([] { return delay(1ns); }).get();
  const cancellation_source source;
  async_local<int> local;
  channel<int> items(1);
  expect_bad_alloc_or_success([] { run(nothing{}).get(); });
  expect_bad_alloc_or_success([&] { delay(1ns, source.token()).get(); });
  expect_bad_alloc_or_success([] { from_callback<int>([](auto done) { done(1); }).get(); });
  expect_bad_alloc_or_success([] { for_each_async(ints(3), 2, nothing{}).get(); });
  expect_bad_alloc_or_success([] { with_timeout(nothing{}, 1h).get(); });
  expect_bad_alloc_or_success([&] { cancellation_source::linked(source.token()); });
  expect_bad_alloc_or_success([] { thread_pool pool(2); });
  expect_bad_alloc_or_success([&] { items.send(1).get(); });
  expect_bad_alloc_or_success([&] { items.send(2).forget(); });
  expect_bad_alloc_or_success([&] {
    await_once([&] {
      local.set(1);
      return yield();
    }).get();
  });
  EXPECT_EQ(items.try_receive(), 1);
  EXPECT_EQ(items.try_receive(), 2);
  EXPECT_EQ(items.try_receive(), std::nullopt);
}

TEST(FramePool, DoesNotHideAUseAfterFreeFromTheSanitizer) {
  const int* inside_frame = nullptr;
  await_once([&, local = 0] {
    inside_frame = &local;
    return completed_task();
  }).get();
  EXPECT_TRUE(__asan_address_is_poisoned(inside_frame));
}

} // namespace testing_support
