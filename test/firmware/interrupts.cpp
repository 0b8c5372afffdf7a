// What an interrupt may call. Once there is a loop, no function runs inside a handler.
// REQUIRES: cortex-m
// RUN: %firmware m0 -Os -DMOVENEXT_NO_HEAP
// RUN: %if slow %{ %firmware m3 -O0 -DMOVENEXT_NO_HEAP && %firmware m3 -Os %}
// RUN: %if slow %{ %firmware host -DMOVENEXT_NO_HEAP %sanitize %}
#include "test_board.hpp"

#include <cstdlib>

continuation waiting;
volatile bool in_handler;
int resumed;

struct signal_awaiter {
  void (*during)() = nullptr;

  bool is_completed() const { return false; }
  void on_completed(continuation next) const {
    void (*const handler)() = during;
    waiting = next;
    if (handler) interrupt(handler);
  }
  void get_result() const {}
};

template <void (*Handler)()> void flagged() {
  in_handler = true;
  Handler();
  in_handler = false;
}

void call_waiting() { std::exchange(waiting, {})(); }

[[async]] void without_loop() {
  await signal_awaiter{};
  resumed += in_handler;
  await signal_awaiter{};
  resumed += !in_handler;
}

event_loop* the_loop;
channel<int, 2> bytes;
cancellation_source stop;
task_source<int> reply;

#if !defined(MOVENEXT_NO_HEAP)
void* operator new(std::size_t size) { return std::malloc(size); }
void operator delete(void* block) noexcept {
  CHECK(!in_handler);
  std::free(block);
}
void operator delete(void* block, std::size_t) noexcept { operator delete(block); }
#endif

[[async]] task<> wait_for_signal(void (*during)() = nullptr) {
  await signal_awaiter{during};
  CHECK(!in_handler);
}

[[async]] void started_by_handler() {
  CHECK(!in_handler);
  await yield();
  ++resumed;
}

void post_waiting() { the_loop->post(waiting); }
void resume_waiting() { context_handle::current().resume(waiting); }
void send_four() {
  CHECK(bytes.try_send(1) && bytes.try_send(2) && bytes.try_send(3) && !bytes.try_send(4));
}
void take_seven() { CHECK(bytes.try_receive() == 7); }
void cancel() { stop.cancel(), stop.cancel(); }
void answer() { reply.set_result(42); }

[[async]] task<> with_loop() {
  for (void (*handler)() : {flagged<call_waiting>, flagged<post_waiting>, flagged<resume_waiting>}) {
    task<> paused = wait_for_signal();
    interrupt(handler);
    CHECK(!paused.is_completed());
    await paused;
    await wait_for_signal(handler);
  }

  // An item that has arrived beats a timeout that is due too.
  auto first = with_timeout(bytes.receive(), 1ms);
  interrupt(send_four);
  fake_time += 1ms;
  CHECK(!first.is_completed() && await first == 1);
  CHECK(await bytes.receive() == 2 && await bytes.receive() == 3);

  // It goes back at once, ahead of the next, when its receive is dropped.
  auto dropped = bytes.receive();
  interrupt(send_four);
  dropped.forget();
  CHECK(bytes.try_receive() == 1 && bytes.try_receive() == 2 && bytes.try_receive() == 3);

  // A handler that takes such an item ends the receive which held it.
  bytes.try_send(7);
  bytes.receive().forget();
  interrupt(flagged<take_seven>);

  const auto registration = stop.token().on_cancel([] { CHECK(!in_handler); });
  task<> sleeping = delay(1h, stop.token());
  interrupt(flagged<cancel>);
  CHECK(stop.is_cancellation_requested() && !sleeping.is_completed());
  CHECK((await sleeping.as_result()).error() == task_error::canceled);

  task<int> asked = reply.get_task();
  interrupt(answer);
  CHECK(!asked.is_completed() && await asked == 42);

#if defined(MOVENEXT_NO_HEAP)
  interrupt(flagged<started_by_handler>);
  await delay(1ms);
  CHECK(resumed == 3);
#endif
}

int main() {
  without_loop();
  interrupt(flagged<call_waiting>);
  call_waiting();
  CHECK(resumed == 2);

  // A timer needs the loop, so from the first one on, functions wait for that.
  task<> sleeping = delay(1ms), early = wait_for_signal();
  interrupt(flagged<call_waiting>);
  early.get(), sleeping.get();

  event_loop loop;
  the_loop = &loop;
  loop.run(with_loop);
}
