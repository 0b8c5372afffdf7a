// Timers, combinators, locks and channels, and how a failure travels without exceptions.
// REQUIRES: cortex-m
// RUN: %firmware m3 -O0 -DMOVENEXT_NO_HEAP
// RUN: %firmware host -DMOVENEXT_NO_HEAP -fno-exceptions %sanitize
// RUN: %if slow %{ %firmware m3 -Os -flto -fno-use-cxa-atexit -DMOVENEXT_NO_HEAP %}
// RUN: %if slow %{ %firmware m0 -Os -DMOVENEXT_NO_HEAP && %firmware m3 -Os && %firmware m0 -O0 %}
// RUN: %if slow %{ CLANG=clang++-22 %firmware m0 -Os -DMOVENEXT_NO_HEAP %}
// As on 32-bit RISC-V, where `new` aligns to four words.
// RUN: %if slow %{ %firmware m3 -Os -DMOVENEXT_NO_HEAP -faligned-new=16 %}
// RUN: %if slow %{ CXX=clang++-22 %firmware host -O2 -DMOVENEXT_NO_HEAP -fno-exceptions %}
#include "test_board.hpp"

#include <string_view>

char trail[16];
std::size_t trail_size;
void mark(char step) { trail[trail_size++] = step; }
bool marked(std::string_view steps) {
  return std::string_view(trail, std::exchange(trail_size, 0)) == steps;
}

struct Local {
  char name;
  ~Local() { mark(name); }
};

struct Disposable {
  [[async]] task<> dispose_async() {
    await delay(1ms);
    mark('d');
  }
};

[[async, movenext::frames(3)]] task<int> after(std::chrono::milliseconds wait, int value,
                                               cancellation_token token = {}) {
  const Local local{'a'};
  await delay(wait, token);
  return value;
}

[[async]] task<> timers() {
  lap();
  await delay(0ms);
  await delay(1500us);
  await delay(std::chrono::duration<float>(0.5F));
  CHECK(lap() == 501500us && now().time_since_epoch() == fake_time);

  auto [slow, none, quick] = await when_all(after(9ms, 1), delay(3ms), after(2ms, 2));
  CHECK(slow == 1 && quick == 2 && lap() == 9ms);

  task<int> work = after(5ms, 3);
  task<> never = delay(std::chrono::hours::max()), patience = delay(2ms);
  CHECK(await when_any(work, never, patience) == 2 && lap() == 2ms);
  CHECK(await work == 3 && lap() == 3ms && marked("aaa"));
}

[[async]] task<int> cleans_up(cancellation_token token) {
  const Local outer{'o'};
  {
    Disposable disposed;
    {
      const Local inner{'i'};
      const int value = await after(1h, 0, token);
      mark('!');
      return value;
    }
    [[finally]] {
      await delay(1ms);
      mark('f');
    }
  }
  [[finally]] { mark('g'); }
}

[[async]] lazy_task<int> lazily(cancellation_token token) { return await after(1h, 0, token); }
[[async]] task<int> through_lazy(cancellation_token token) { return await lazily(token); }

[[async]] void ends_quietly(cancellation_token token) {
  const Local local{'v'};
  await delay(1h, token);
  mark('!');
}

[[async]] task<> cancellation() {
  cancellation_source source;
  cancellation_source child = cancellation_source::linked(source.token());
  task<int> running = cleans_up(child.token());
  ends_quietly(source.token());
  const auto registration = source.token().on_cancel([] { mark('c'); });
  source.cancel();
  CHECK(marked("cvai") && running.status() == task_status::running);
  CHECK((await running.as_result()).error() == task_error::canceled && marked("fdgo"));
  CHECK(delay(1ms, child.token()).status() == task_status::canceled);

  cancellation_source timed;
  timed.cancel_after(1h);
  timed.cancel_after(4ms);
  lap();
  task<int> stopped = through_lazy(timed.token());
  await when_any(stopped);
  CHECK(stopped.status() == task_status::canceled && lap() == 4ms && marked("a"));
}

channel<int, 2> numbers;

[[async]] task<int> sum_of_two() {
  const int first = *await with_timeout(numbers.receive(), 5ms);
  return first + *await with_timeout(numbers.receive(), 5ms);
}

[[async]] task<> timeouts() {
  lap();
  CHECK(await with_timeout(after(1ms, 4), 2ms) == 4);
  for (int round = 0; round < 5; ++round) {
    const auto late =
        await with_timeout([](auto token) { return after(9ms, 5, token); }, 2ms).as_result();
    CHECK(!late && late.error() == task_error::timeout);
  }
  CHECK(lap() == 11ms && marked("aaaaaa"));

  numbers.try_send(1);
  CHECK((await sum_of_two().as_result()).error() == task_error::timeout && lap() == 5ms);
  numbers.try_send(2), numbers.try_send(3);
  CHECK(*await sum_of_two().as_result() == 5);

  task<std::optional<int>> polled = with_timeout(numbers.receive(), 1ms);
  await when_any(polled);
  CHECK(polled.status() == task_status::faulted && !await polled.as_result());
  const auto both = await when_all(sum_of_two(), delay(9ms)).as_result();
  CHECK(both.error() == task_error::timeout);
}

async_mutex bus;
int holder = -1, turns;

[[async, movenext::frames(16)]] task<> use_bus(int number) {
  const auto guard = await bus.lock();
  CHECK(std::exchange(holder, number) == -1 && turns++ == number);
  if (number == 0) await delay(1ms);
  holder = -1;
}

template <class Channel> [[async]] task<> produce(Channel& items) {
  for (int number = 0; number < 50; ++number) await items.send(number);
  items.close();
}
template <class Channel> [[async]] task<int> consume(Channel& items) {
  int count = 0;
  while (const auto number = await items.receive()) CHECK(*number == count++);
  return count;
}

[[async]] task<> queues() {
  for (int number = 0; number < 16; ++number) use_bus(number).forget();
  CHECK(!bus.try_lock() && !await with_timeout(bus.lock(), 1us).as_result());
  CHECK(await bus.lock() && turns == 16);

  channel<int, 3> buffered;
  channel<int, 0> direct;
  CHECK(std::get<1>(await when_all(produce(buffered), consume(buffered))) == 50);
  CHECK(std::get<0>(await when_all(consume(direct), produce(direct))) == 50);
  CHECK((await direct.send(1).as_result()).error() == task_error::channel_closed);

  CHECK(numbers.try_send(1) && numbers.try_send(2) && !numbers.try_send(3));
  numbers.receive().forget(); // Its item goes back.
  CHECK(numbers.try_receive() == 1 && numbers.try_receive() == 2 && !numbers.try_receive());

  task<std::optional<int>> outlives;
  {
    channel<int, 1> brief;
    brief.try_send(1);
    outlives = brief.receive();
  }
  outlives.forget();

  task_group group;
  group.add(after(1ms, 0, group.token()));
  group.add(after(2ms, 0, group.token()));
  await group.join();
  CHECK(marked("aa"));
}

struct alignas(32) Block {
  int value;
};

[[async]] task<> over_aligned() {
  channel<Block, 1> blocks;
  for (int round = 0; round < 20; ++round) {
    task<std::optional<Block>> received = blocks.receive();
    const Block sent{round};
    blocks.try_send(sent);
    const Block& block = *await received;
    CHECK(block.value == round && reinterpret_cast<std::uintptr_t>(&block) % 32 == 0);
  }
}

int main() {
  event_loop loop;
  for (task<> (*test)() : {timers, cancellation, timeouts, queues, over_aligned})
    loop.run(test);

  // A plain function can wait too, or poll.
  CHECK(after(1ms, 6).get() == 6);
  const task<int> polled = after(1ms, 7);
  CHECK(!loop.poll() && !polled.is_completed());
  fake_time += 1ms;
  CHECK(loop.poll() && polled.is_completed());

  const task<> last = delay(1ms);
  fake_time = fake_time.max();
  CHECK(loop.poll() && last.is_completed());
}
