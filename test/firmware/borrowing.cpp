// No call that is awaited at once runs out of frames, whatever its form.
// RUN: %firmware host -DMOVENEXT_NO_HEAP -DMOVENEXT_SPARE_BYTES=4096 -fno-exceptions
#include "test_board.hpp"

int calls_ended;
[[async]] task<> get() { await delay(1ms), ++calls_ended; }
[[async]] task<> put() { await delay(1ms), --calls_ended; }

struct Select {
  [[async]] task<> dispose_async() { await delay(1ms), ++calls_ended; }
};

[[async, movenext::frames(2)]] task<> user(bool reads) {
  await (reads ? get() : put());
  CHECK(await get().as_result());
  await get().configure_await(false);
  Select selected, several[2];
}

[[async]] int main() {
  await when_all(user(true), user(true));
  CHECK(calls_ended == 12);
}
