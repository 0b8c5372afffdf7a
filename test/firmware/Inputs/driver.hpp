// Callees in a header.
#pragma once

#include <movenext/async.hpp>

[[async]] inline movenext::task<int> from_header(int value) {
  await movenext::delay(std::chrono::milliseconds(1));
  return value;
}

template <class Duration>
[[async, movenext::frames(12)]] movenext::task<> pause_in_header(Duration length) {
  await movenext::delay(length);
}

// Its calls depend on a parameter, and so are not fused.
template <class Bus> struct Device {
  Bus bus;
  [[async]] movenext::task<int> read() { return await bus.transfer() + 1; }
};
struct Spi {
  [[async]] movenext::task<int> transfer() {
    await movenext::yield();
    return 8;
  }
};

struct Sensor {
  int reading = 20;

  [[async]] movenext::task<int> inside() { return reading + await from_header(1); }
  [[async]] movenext::task<int> outside();
};
