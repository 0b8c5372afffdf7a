// A receive under with_timeout never loses an item, even when the loop is busy until after the limit.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <thread>
#include <unistd.h>
using namespace movenext;
using namespace std::chrono_literals;

// The usual shape: an async function that passes the token on.
[[async]] task<std::optional<int>> next_job(channel<int>& jobs, cancellation_token token) {
  return await jobs.receive(token);
}

[[async]] task<int> consume(channel<int>& jobs) {
  int got = 0;
  for (;;) {
    try {
      auto job = await with_timeout([&](cancellation_token t) { return next_job(jobs, t); }, 20ms);
      if (!job) return got;
      ++got;
    } catch (const timeout_error&) {
    }
  }
}

[[async]] int main() {
  alarm(120);
  channel<int> jobs(8);
  task<int> consumer = consume(jobs);
  const int sent = 5;
  for (int i = 0; i < sent; ++i) {
    // Another thread hands the item over long before the limit.
    std::thread([&] { jobs.try_send(i); }).join(); // movenext: allow(blocking-call)
    // Other work keeps the loop busy until the limit has passed.
    std::this_thread::sleep_for(60ms); // movenext: allow(blocking-call)
    await delay(2ms);
  }
  jobs.close();
  const int got = await consumer;
  std::printf("sent %d, received %d\n", sent, got);
  if (got != sent) return 1;
  std::puts("ok");
}
