// `main` returns while every kind of work is pending. A hang, a crash or a leak fails the test.
#include "machines.hpp"

#include <chrono>
#include <climits>
#include <thread>

using namespace testing_support;
using namespace std::chrono_literals;

namespace {

// Lets the work go on for a while after `main`'s locals are gone.
struct linger {
  ~linger() { delay(20ms).get(); }
} at_exit;

void tick_forever() {
  await_each(INT_MAX, [](int) { return delay(1ms); }).forget();
}

} // namespace

int main() {
  delay(1h).forget();
  tick_forever();
  run([] { std::this_thread::sleep_for(1h); }).forget();
  run(long_running, [] { std::this_thread::sleep_for(1h); }).forget();

  event_loop loop;
  loop.run([] {
    tick_forever();
    await_each(INT_MAX, [](int) { return yield(); }).forget();
    return delay(5ms);
  });
}
