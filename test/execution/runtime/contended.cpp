// Locks and channels that many functions want at once, on pools of many sizes.
//
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %clangxx -fsanitize=thread -Wall -Wextra -Werror %t.cpp -o %t.tsan && %t.tsan
//
// Optimised, and again as on a system that has no process barrier.
// RUN: %gxx -O2 -Wall -Wextra -Werror -c %t.cpp -o %t.o && %gxx %t.o -o %t && %t
// RUN: echo 'extern "C" long __wrap_syscall(long, ...) { return -1; }' > %t.refuse.cpp
// RUN: %gxx %t.o %t.refuse.cpp -Wl,--wrap=syscall -o %t.fenceless && %t.fenceless
#include <movenext/async.hpp>

#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <vector>

#include <unistd.h>

using namespace movenext;

#define EXPECT(condition) ((condition) ? void() : (std::puts(#condition), std::abort()))

async_local<int> name;

template <class Function> task<> several(thread_pool &pool, int count, Function function) {
  std::vector<task<>> all;
  for (int number = 0; number < count; ++number)
    all.push_back(run(pool, [=] { return function(number); }));
  return when_all(std::move(all));
}

struct Turns {
  task<async_mutex::guard> ask(int &ticket) {
    const std::lock_guard<std::mutex> hold(asking);
    ticket = asked++;
    return mutex.lock();
  }

  [[async]] task<> take(int number) {
    if (number % 2) name.set(number);
    for (int round = 0; round < 500; ++round) {
      int ticket = 0;
      const auto guard = await ask(ticket);
      EXPECT(served++ == ticket && name.get() == number % 2 * number);
    }
  }

  async_mutex mutex;
  std::mutex asking;
  int asked = 0, served = 0;
};

struct Flow {
  static constexpr int senders = 4, each = 3000;

  [[async]] task<> send(int number) {
    name.set(number);
    for (int item = 0; item < each; ++item) await items.send(number * each + item);
    EXPECT(name.get() == number);
    if (++finished == senders) items.close();
  }

  // Some waits are cancelled, which must lose nothing.
  [[async]] task<> receive(int number) {
    std::vector<int> last(senders, -1);
    for (int round = 0;; ++round) {
      const cancellation_source source;
      auto next = items.receive(source.token());
      if (round % 50 == number) source.cancel();
      try {
        const auto item = await next;
        if (!item) return;
        EXPECT(std::exchange(last[static_cast<std::size_t>(*item / each)], *item) < *item);
        ++received;
      } catch (const operation_canceled &) {
      }
    }
  }

  channel<int> items;
  std::atomic<int> finished{0}, received{0};
};

int main() {
  alarm(120);
  for (const std::size_t threads : {1, 2, 16, 64}) {
    Turns turns;
    Flow flows[] = {{channel<int>(0)}, {channel<int>(8)}, {channel<int>(SIZE_MAX)}};
    {
      // Its end waits for all of this.
      thread_pool pool(threads);
      several(pool, 8, [&](int number) { return turns.take(number); }).forget();
      for (Flow &flow : flows) {
        several(pool, Flow::senders, [&flow](int number) { return flow.send(number); }).forget();
        several(pool, 3, [&flow](int number) { return flow.receive(number); }).forget();
      }
    }
    EXPECT(turns.served == 4000);
    for (const Flow &flow : flows) EXPECT(flow.received == Flow::senders * Flow::each);
  }
}
