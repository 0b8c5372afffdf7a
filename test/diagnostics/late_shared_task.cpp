// A shared task that is late runs on, and can be waited for again. A function that is given a
// token is waited for, also with a parent token.
// RUN: %verify %s
#include "Inputs/common.hpp"

[[async]] task<int> count(int& total, cancellation_token = {}) {
  await delay(1s);
  return ++total;
}

[[async]] task<> gives_up(int total) {
  const shared_task<int> counting = count(total).share(); // error: 'total'
  await with_timeout(counting, 1ms);
}

[[async]] task<> awaits_afterwards(int total) {
  const shared_task<int> counting = count(total).share();
  try {
    await with_timeout(counting, 1ms);
  } catch (const timeout_error&) {
  }
  await counting;
}
[[async]] task<> retries_until_done(int total) {
  const shared_task<int> counting = count(total).share();
  for (;;) {
    try {
      await with_timeout(counting, 1ms);
      break;
    } catch (const timeout_error&) {
    }
  }
}
[[async]] task<> retries_then_takes(int total) {
  auto counting = count(total).share();
  for (int attempt = 0; attempt < 100; ++attempt) {
    try {
      await with_timeout(counting, 1ms);
    } catch (const timeout_error&) {
    }
  }
  counting.get();
}
[[async]] task<> with_parent(int total, cancellation_token parent) {
  await with_timeout([&](cancellation_token stop) { return count(total, stop); }, 1ms, parent);
}
