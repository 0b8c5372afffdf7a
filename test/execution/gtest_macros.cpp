// GoogleTest's macros take an await, and quote it as it was written.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %clangxx %t.cpp -lgtest -lgtest_main -o %t
// RUN: not %t | FileCheck %s
#include <gtest/gtest.h>
#include <movenext/async.hpp>

int calls = 0;

[[async]] movenext::task<int> next() {
  await movenext::yield();
  return ++calls;
}

[[async]] movenext::task<> check() {
  const std::string expected = "3";
  EXPECT_EQ(await next(), 1);
  ASSERT_TRUE(await next() == 2) << "stops here";
  EXPECT_EQ(expected, std::to_string(await next()));
  EXPECT_THROW(await movenext::run([] { throw 1; }), int);
  // CHECK-NOT: Failure
  // CHECK:      gtest_macros.cpp:[[@LINE+5]]: Failure
  // CHECK-NEXT: Expected equality
  // CHECK-NEXT: await next()
  // CHECK-NEXT: Which is: 4
  // CHECK:      after 4
  ASSERT_EQ(await next(), 0) << "after " << calls;
  // CHECK-NOT: Failure
  ADD_FAILURE();
}

TEST(Await, InMacros) { movenext::event_loop().run(check); }
