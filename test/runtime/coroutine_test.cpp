#include "support.hpp"

#include <movenext/coroutine.hpp>

#include <coroutine>

// In a unity build, GCC takes this file for a header, and objects to the frames that it makes.
#if !defined(__clang__)
#pragma GCC diagnostic ignored "-Wsubobject-linkage"
#endif

// Argument-dependent lookup finds neither.
std::suspend_never operator co_await(std::byte) { return {}; }
template <class Rep, class Period> auto operator co_await(std::chrono::duration<Rep, Period>) {
  return std::suspend_never();
}

namespace testing_support {
namespace {

struct owned {
  struct promise_type {
    owned get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
  std::coroutine_handle<> handle;
};

template <class Make> owned never_resumed(Make make) {
  static_cast<void>(co_await make());
  ADD_FAILURE();
}

struct detached {
  struct promise_type {
    detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

// A standard awaiter whose `await_suspend` is given by the test.
template <class Suspend> struct suspending {
  bool await_ready() const { return false; }
  auto await_suspend(std::coroutine_handle<> handle) { return suspend(handle); }
  int await_resume() const { return 7; }

  Suspend suspend;
};
template <class Suspend> suspending(Suspend) -> suspending<Suspend>;

struct with_member_operator {
  std::suspend_never operator co_await() && { return {}; }
};
struct with_free_operator {};
std::suspend_never operator co_await(const with_free_operator&) { return {}; }

template <class Suspend> int await_standard(int times, Suspend suspend) {
  int sum = 0;
  await_each(
      times, [&](int) { return suspending{suspend}; }, [&](int value) { sum += value; })
      .get();
  return sum;
}

} // namespace

TEST(CoAwait, TakesEveryAwaitableOfTheRuntime) {
  ints seen;
  const task_source<> finished;
  const auto coroutine = [&]() -> detached {
    seen.push_back(co_await from_result(1));
    task<int> named = run([] { return 2; });
    seen.push_back(co_await named);
    seen.push_back(co_await named.configure_await(true));
    seen.push_back(co_await named.share());
    stream<int> numbers = count_to(1);
    while (const auto item = co_await numbers.next()) seen.push_back(*item);
    lazy_task<> lazy = await_once<lazy_task<>>(yield);
    co_await lazy;
    co_await yield();
    try {
      co_await from_exception(fault("boom"));
    } catch (const std::runtime_error&) {
      finished.set_result();
    }
  };
  event_loop().run([&] {
    coroutine();
    return finished.get_task();
  });
  EXPECT_EQ(seen, (ints{1, 2, 2, 2, 0}));
}

TEST(CoAwait, KeepsTheContextAndAsyncLocals) {
  manual_scheduler context;
  async_local<int> local;
  const task_source<> source;
  int seen = 0;
  const auto coroutine = [&]() -> detached {
    co_await source.get_task();
    seen = local.get();
  };
  {
    const scheduler_scope scope(context);
    local.set(3);
    coroutine();
    local.reset();
  }
  source.set_result();
  EXPECT_EQ(seen, 0);
  context.drain();
  EXPECT_EQ(seen, 3);
}

TEST(CoAwait, DestroyingTheCoroutineWithdrawsItsWait) {
  channel<int> items(0);
  never_resumed([&] { return items.receive(); }).handle.destroy();
  never_resumed([&] { return items.receive().configure_await(false); }).handle.destroy();
  EXPECT_FALSE(items.try_send(1));

  const task_source<> source;
  task<> borrowed = source.get_task();
  never_resumed([&]() -> task<>& { return borrowed; }).handle.destroy();
  never_resumed([&] { return when_any(borrowed); }).handle.destroy();
  const shared_task<> shared = borrowed.share();
  never_resumed([&] { return shared; }).handle.destroy();
  never_resumed([&] { return await_once<lazy_task<>>([&] { return shared; }); }).handle.destroy();
  source.set_result();
}

TEST(CoAwait, ACoroutineMayBeDestroyedWhileItIsQueued) {
  manual_scheduler context;
  channel<int> items(0);
  owned yielding, receiving;
  {
    const scheduler_scope scope(context);
    yielding = never_resumed(yield);
    receiving = never_resumed([&] { return items.receive(); });
  }
  EXPECT_TRUE(items.try_send(1));
  yielding.handle.destroy();
  receiving.handle.destroy();
  EXPECT_EQ(context.drain(), 2);
  EXPECT_EQ(items.try_receive(), 1);
}

TEST(CoAwait, ACoroutineWhoseContextIsGoneKeepsNoLock) {
  async_mutex mutex;
  async_mutex::guard held = mutex.try_lock();
  const owned waiting =
      event_loop().run([&] { return never_resumed([&] { return mutex.lock(); }); });
  held.release();
  EXPECT_TRUE(mutex.try_lock());
  waiting.handle.destroy();
}

TEST(Await, DestroyingTheHandleAbandonsTheFunction) {
  std::coroutine_handle<> parked;
  task<> waiting =
      await_once([&] { return suspending{[&](std::coroutine_handle<> self) { parked = self; }}; });
  parked.destroy();
  EXPECT_EQ(waiting.status(), task_status::canceled);
}

TEST(Await, TakesEveryFormOfAwaitSuspendWithoutGrowingTheStack) {
  using handle = std::coroutine_handle<>;
  EXPECT_EQ(await_standard(100'000, [](handle) { return false; }), 700'000);
  EXPECT_EQ(await_standard(100'000, [](handle self) { return self; }), 700'000);
  EXPECT_EQ(await_standard(100'000, [](handle self) { self.resume(); }), 700'000);
  EXPECT_EQ(await_standard(100, [](handle self) { run(self).forget(); }), 700);
  EXPECT_THROW(await_standard(1, [](handle) { throw std::range_error("no"); }), std::range_error);
}

TEST(Await, FindsOperatorCoAwait) {
  EXPECT_TRUE(await_once([] { return with_member_operator{}; }).is_completed());
  EXPECT_TRUE(await_once([] { return with_free_operator{}; }).is_completed());
  EXPECT_TRUE(await_once([] { return std::byte(); }).is_completed());
  EXPECT_TRUE(await_once([] { return 1ms; }).is_completed());
  static_assert(!is_awaitable_v<with_member_operator&> && !is_awaitable_v<int>);
}

TEST(Await, ResumesOnTheContext) {
  manual_scheduler context;
  std::coroutine_handle<> parked;
  task<> waiting;
  {
    const scheduler_scope scope(context);
    waiting = await_once(
        [&] { return suspending{[&](std::coroutine_handle<> self) { parked = self; }}; });
  }
  parked.resume();
  EXPECT_FALSE(waiting.is_completed());
  context.drain();
  EXPECT_TRUE(waiting.is_completed());
}

} // namespace testing_support
