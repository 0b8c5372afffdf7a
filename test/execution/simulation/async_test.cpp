// ASYNC_TEST runs in a simulation, along with its fixture, and a failure says how to replay it.
// RUN: %movenext %s -o %t.cpp -- -std=c++17 -Werror
// RUN: %gxx %sanitize -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror %t.cpp -lgtest -lgtest_main -o %t
// RUN: %t --gtest_filter=-Failing.* | FileCheck %s --check-prefix=PASS --implicit-check-not=Failure
// RUN: not env MOVENEXT_SEED=17 %t --gtest_filter=Failing.* | FileCheck %s --check-prefix=FAIL --implicit-check-not=unreachable
//
// Repeating a test tries further seeds, and the one that is printed fails again.
// RUN: not %t --gtest_filter=Failing.Sometimes --gtest_repeat=20 > %t.repeated
// RUN: grep -q '  OK ' %t.repeated
// RUN: not env $(grep -o 'MOVENEXT_SEED=[0-9]*' %t.repeated | tail -1) %t --gtest_filter=Failing.Sometimes
// RUN: not env MOVENEXT_SEED=1x %t --gtest_filter=Timers.* | FileCheck %s --check-prefix=BAD
// BAD: MOVENEXT_SEED must be a number {{.*}} '1x'
//
// RUN: %clangxx -fsyntax-only -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror %t.cpp
// RUN: %clangxx -fsyntax-only -Wall -Wextra -Werror -DMOVENEXT_EDITOR %s
#include <movenext/gtest.hpp>

using namespace std::chrono_literals;
using movenext::task;

[[async]] task<int> slowly(int value) {
  await movenext::delay(1h);
  return value;
}

[[async]] task<> expect_even(int value) { ASSERT_EQ(await slowly(value) % 2, 0); }

ASYNC_TEST(Timers, TakeNoTime) {
  const auto start = movenext::now();
  ASSERT_EQ(await slowly(1), 1);
  EXPECT_THROW(await movenext::with_timeout(slowly(2), 30s), movenext::timeout_error);
  ASSERT_NO_FATAL_FAILURE(await expect_even(2));
  EXPECT_EQ(movenext::now() - start, 2h + 30s);
}

TEST(Timers, MayShareASuiteWithPlainTests) { EXPECT_EQ(movenext::scheduler::current(), nullptr); }

ASYNC_TEST(Timers, NeedNoAwait) { EXPECT_NE(movenext::scheduler::current(), nullptr); }

namespace {

class Secret {
  FRIEND_TEST(Fixture, SeesItsMembers);
  int value_ = 3;
};

class Fixture : public testing::Test {
protected:
  static void SetUpTestSuite() { is_suite_set_up_ = true; }
  void SetUp() override {
    loaded_ = slowly(5).get();
    count().forget();
  }
  void TearDown() override { std::printf("torn down after %d ticks\n", run); }

  [[async]] task<> count() {
    for (;; ++run) await movenext::delay(1min);
  }

  static inline bool is_suite_set_up_ = false;
  const std::chrono::steady_clock::time_point built_ = movenext::now();
  int loaded_ = 0, run = 0;
};

// PASS: torn down after 10 ticks
ASYNC_TEST_F(Fixture, SeesItsMembers) {
  ASSERT_TRUE(is_suite_set_up_);
  await movenext::delay(10min + 1s);
  EXPECT_EQ(loaded_ + Secret().value_, 8);
  EXPECT_EQ(movenext::now() - built_, 70min + 1s);
}

// PASS: not today
// PASS: torn down after 0 ticks
// PASS: [  PASSED  ] 4 tests
// PASS: [  SKIPPED ] Fixture.Skips
ASYNC_TEST_F(Fixture, Skips) {
  await movenext::yield();
  GTEST_SKIP() << "not today";
  ADD_FAILURE();
}

} // namespace

ASYNC_TEST(Failing, Assertion) {
  // FAIL:      async_test.cpp:[[@LINE+4]]: Failure
  // FAIL:      await slowly(1)
  // FAIL:      async_test.cpp:[[@LINE-3]]: to replay, set MOVENEXT_SEED=17
  // FAIL-NEXT: FAILED
  ASSERT_EQ(await slowly(1), 2);
  std::puts("unreachable");
}

[[async]] task<> tick(movenext::cancellation_token token) {
  for (;;) await movenext::delay(1s, token);
}

// FAIL:     RUN {{.*}} Failing.BeforeItStopsATimer
// FAIL-NOT: exception
// FAIL:     FAILED
ASYNC_TEST(Failing, BeforeItStopsATimer) {
  movenext::task_group group;
  group.add(tick(group.token()));
  ASSERT_EQ(await slowly(1), 2);
  group.cancel();
}

// FAIL-NEXT: RUN {{.*}} Failing.SkipsBeforeItStopsAReader
// FAIL-NOT:  Failure
// FAIL:      SKIPPED
ASYNC_TEST(Failing, SkipsBeforeItStopsAReader) {
  movenext::channel<int> silent(1);
  movenext::task_group group;
  group.add(silent.receive(group.token()));
  GTEST_SKIP();
}

ASYNC_TEST(Failing, Deadlock) {
  movenext::channel<int> silent(1);
  // FAIL: deadlock in the simulation with seed 17
  // FAIL: #0 Failing_Deadlock at {{.*}}async_test.cpp:[[@LINE+2]]
  // FAIL: MOVENEXT_SEED=17
  await silent.receive();
}

ASYNC_TEST(Failing, Sometimes) {
  int last = 0;
  await movenext::when_all(movenext::run([&] { last = 1; }), movenext::run([&] { last = 2; }));
  EXPECT_EQ(last, 2);
}
