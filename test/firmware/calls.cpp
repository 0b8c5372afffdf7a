// Calls of every kind, and the frames that they take.
// REQUIRES: cortex-m
// RUN: %firmware m0 -Os -DMOVENEXT_NO_HEAP
// RUN: %if slow %{ %firmware m3 -O0 -DMOVENEXT_NO_HEAP && %firmware m3 -Os && %firmware m0 -O0 %}
// RUN: %if slow %{ %firmware host -DMOVENEXT_NO_HEAP %sanitize %}
#include "driver.hpp"
#include "test_board.hpp"

struct Big {
  long long sum;
  char bytes[1200];
};
struct alignas(32) Aligned {
  int value;
};

[[async]] task<int> later(int value);

template <class T> [[async]] task<T> twice(T value) {
  await delay(1ms);
  return value + value;
}

[[async]] task<int> Sensor::outside() { return await inside() + 1; }

// Each of these is running five times at once, and none has a count of its own.
int finished;
[[async, movenext::frames(5)]] task<> user(Sensor& sensor, int number) {
  CHECK(await later(number) == number);
  CHECK(await twice(number) == 2 * number && await twice(1LL << 40) == 1LL << 41);
  CHECK(await sensor.inside() == 21 && await sensor.outside() == 22);
  CHECK(await from_header(number) == number);
  CHECK(await Device<Spi>().read() == 9);
  ++finished;
}

[[async]] task<int> later(int value) {
  await yield();
  return value;
}

[[async]] task<long long> large() {
  Big big{7, {}};
  volatile char* seen = big.bytes;
  await delay(1ms);
  return big.sum + *seen;
}
[[async, movenext::frames(2)]] task<long long> holds_large() { return await large(); }

[[async]] task<Aligned> aligned() {
  Aligned local{3};
  await delay(1ms);
  CHECK(reinterpret_cast<std::uintptr_t>(&local) % 32 == 0);
  return local;
}

[[async, movenext::frames(5)]] task<int> factorial(int n) {
  await yield();
  return n == 0 ? 1 : n * await factorial(n - 1);
}

constexpr int workers = 20;
int woken;
[[async]] [[movenext::frames(workers)]] task<> worker(int number) {
  await delay(1ms);
  CHECK(woken++ == number);
  await yield();
}

template <int Count> [[async, movenext::frames(Count)]] task<int> counted() {
  await yield();
  return Count;
}

// Its continuation is called at once, which must not pile up on the stack.
struct at_once {
  bool is_completed() const { return false; }
  void on_completed(continuation next) const { next(); }
  void get_result() const {}
};

[[async]] task<int> without_pause(int value) {
  await completed_task();
  return value;
}

[[async]] lazy_task<int> lazy() { return await twice(2); }

[[async]] stream<int> count_to(int end) {
  for (int number = 1; number <= end; ++number) {
    await delay(1ms);
    await emit(number);
  }
}

[[async]] int main() {
  Sensor sensor;
  for (int number = 0; number < 5; ++number) user(sensor, number).forget();
  await delay(10ms);
  CHECK(finished == 5);

  CHECK(await when_all(holds_large(), holds_large()) == std::tuple(7, 7));
  task<Aligned> started = aligned();
  CHECK((await started).value == 3);
  CHECK(await factorial(4) == 24);
  CHECK(await when_all(counted<2>(), counted<2>()) == std::tuple(2, 2));

  for (int number = 0; number < workers; ++number) worker(number).forget();
  for (int number = 0; number < 12; ++number) pause_in_header(1ms).forget();
  await delay(2ms);
  CHECK(woken == workers);

  // A frame is free again once its task has been looked at, or if it never paused.
  task<int> again = later(0);
  for (int round = 0; round < 3; ++round) {
    CHECK(await again == round);
    again = later(round + 1);
  }
  await again;
  CHECK(await when_all(without_pause(1), without_pause(2)) == std::tuple(1, 2));

  for (int round = 0; round < 10000; ++round) await at_once{};
  const auto lambda = [&] [[async]] (int more) -> task<int> { return await sensor.inside() + more; };
  CHECK(await lambda(1) == 22 && await lazy() == 4);

  for (int round = 0; round < 2; ++round) {
    int sum = 0;
    auto numbers = count_to(4 + round);
    while (auto number = await numbers.next())
      if ((sum += *number) == 10) break;
    CHECK(sum == 10);
  }
}
