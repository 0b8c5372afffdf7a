// On an event_loop, the cancellation callbacks of with_timeout run on the loop's thread.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <thread>
#include <unistd.h>
using namespace movenext;
using namespace std::chrono_literals;
[[async]] int main() {
  alarm(120);
  const auto loop = std::this_thread::get_id();
  std::thread::id called_on;
  try {
    await with_timeout([&] [[async]] (cancellation_token t) -> task<> {
      task_source<> cancelled;
      auto r = t.on_cancel([&called_on, cancelled]() mutable { called_on = std::this_thread::get_id(), cancelled.set_canceled(); });
      await cancelled.get_task();
    }, 5ms);
  } catch (const timeout_error&) {}
  if (called_on != loop) return std::puts(called_on == std::thread::id() ? "never called" : "called on another thread"), 1;
  std::puts("ok");
}
