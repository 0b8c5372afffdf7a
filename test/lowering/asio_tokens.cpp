// Only an operation whose task nobody else can see starts without being made ready to cancel.
// REQUIRES: asio
// RUN: %movenext %s --no-line-directives -w -o %t.cpp -- -std=c++17
// RUN: grep -vE '^ *//|awaiter_for' %t.cpp | FileCheck %s
// RUN: %gxx %t.cpp -o %t && %t
#include <asio/io_context.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>
#include <movenext/asio.hpp>

using movenext::task, movenext::use_task;
using namespace std::chrono_literals;

template <class Token> task<> wait_briefly(asio::steady_timer &timer, Token token) {
  return movenext::with_timeout(timer.async_wait(token), 1ms);
}

[[async]] task<int> waits(asio::steady_timer &timer) {
  await timer.async_wait(use_task);
  // CHECK: timer.async_wait(movenext::gen::use_uncancellable_task)
  await asio::post(timer.get_executor(), movenext::use_task);
  // CHECK: asio::post({{.*}}, movenext::gen::use_uncancellable_task)
  // CHECK-NOT: uncancellable
  await timer.async_wait<const movenext::use_task_t &>(use_task);
  timer.expires_after(1h);
  int late = 0;
  try {
    await movenext::with_timeout(timer.async_wait(use_task), 1ms);
  } catch (const movenext::timeout_error &) { ++late; }
  try {
    await wait_briefly(timer, use_task);
  } catch (const movenext::timeout_error &) { ++late; }
  return late;
}

[[async]] movenext::stream<int> ticks(asio::steady_timer &timer) {
  await timer.async_wait(use_task);
  await movenext::emit(1);
}

int main() {
  asio::io_context io;
  asio::steady_timer timer(io, 0s);
  movenext::asio_scheduler scheduler(io.get_executor());
  task<int> late = movenext::run(scheduler, [&] { return waits(timer); });
  io.run(); // It would wait an hour for an operation that was not cancelled.
  return late.get() != 2;
}
