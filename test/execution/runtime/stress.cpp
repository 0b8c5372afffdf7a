// Mixes channels, locks, timeouts, races, cancellation, loops that come and go, and the pool. Every
// item must arrive exactly once, every lock must end free, and every frame must be freed.
//
// usage: stress FIRST_SEED ROUNDS [SECONDS]     With SECONDS, it goes on until they have passed.
//
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %sanitize -Wall -Wextra -Werror %t.cpp -o %t.asan && %t.asan 1 40
// RUN: %clangxx -O1 -fsanitize=thread -Wall -Wextra -Werror %t.cpp -o %t.tsan && %t.tsan 1001 40
#include <movenext/async.hpp>

#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <random>
#include <thread>
#include <vector>

using namespace movenext;
using microseconds = std::chrono::microseconds;

constexpr int producers = 4, itemsEach = 60, itemCount = producers * itemsEach, permits = 2;

unsigned roundSeed;
std::atomic<long> liveFrames{0}, timeouts{0}, cancellations{0}, abandoned{0};

#define CHECK(condition) ((condition) ? void() : fail(#condition))

[[noreturn]] void fail(const char *condition) {
  std::fprintf(stderr, "seed %u: %s is false\n", roundSeed, condition);
  std::abort();
}

// Each function has one. It also counts the frames.
class Dice {
public:
  explicit Dice(unsigned seed) : engine_(seed) { ++liveFrames; }
  Dice(const Dice &) = delete;
  ~Dice() { --liveFrames; }

  unsigned seed() { return static_cast<unsigned>(engine_()); }
  unsigned below(unsigned limit) { return seed() / 8 % limit; }
  microseconds moment() { return microseconds(1 + below(150)); }

private:
  std::minstd_rand engine_;
};

// It is on the heap, so that a sanitizer sees one that is leaked or used twice.
using Item = std::unique_ptr<int>;
using Receipt = std::optional<Item>;

struct World {
  explicit World(Dice &dice) : left(dice.below(3)), right(dice.below(2) * 8) {}

  channel<Item> &either(Dice &dice) { return dice.below(2) ? left : right; }

  void accept(Receipt receipt) {
    if (!receipt) return;
    CHECK(!arrived[**receipt].exchange(true));
    if (++arrivals == itemCount) everyItem.set_result();
  }

  channel<Item> left, right;
  std::atomic<bool> arrived[itemCount] = {};
  std::atomic<int> arrivals{0};
  task_source<> everyItem;
  shared_task<> finished = everyItem.get_task().share();

  async_mutex mutex;
  long underMutex = 0; // Not atomic, so that ThreadSanitizer checks the mutex.
  std::atomic<long> mutexTurns{0};
  async_semaphore semaphore{permits};
  std::atomic<int> permitHolders{0};

  cancellation_source stop;
};

cancellation_token briefly(World &world, Dice &dice) {
  const cancellation_source source = cancellation_source::linked(world.stop.token());
  if (dice.below(2))
    source.cancel_after(dice.moment());
  else
    run([source] { source.cancel(); }).forget();
  return source.token();
}

[[async]] task<> sendVia(channel<Item> &to, int number, cancellation_token token) {
  await to.send(std::make_unique<int>(number), token);
}

task<> sendSomehow(World &world, Dice &dice, int number) {
  channel<Item> &to = world.either(dice);
  switch (dice.below(4)) {
  case 0:
    return with_timeout(to.send(std::make_unique<int>(number)), dice.moment());
  case 1:
    return with_timeout([&to, number](auto token) { return sendVia(to, number, token); },
                        dice.moment());
  case 2:
    return sendVia(to, number, briefly(world, dice));
  default:
    return to.send(std::make_unique<int>(number));
  }
}

// Sends each item again for as long as it is told that the item was not sent.
[[async]] task<> produce(World &world, int first, unsigned seed) {
  Dice dice(seed);
  for (int number = first; number < first + itemsEach;) {
    try {
      await sendSomehow(world, dice, number);
      ++number;
    } catch (const timeout_error &) {
      ++timeouts;
    } catch (const operation_canceled &) {
      ++cancellations;
    }
    if (dice.below(8) == 0) await delay(dice.moment());
  }
}

[[async]] task<> receiveVia(World &world, channel<Item> &from, cancellation_token token) {
  world.accept(await from.receive(token));
}

[[async]] task<> selectOne(World &world, microseconds patience) {
  task<Receipt> left = world.left.receive(), right = with_timeout(world.right.receive(), patience);
  task<> timer = delay(patience * 2);
  const std::size_t first = await when_any(left, right, timer);
  if (first < 2) world.accept(await std::move(first == 0 ? left : right));
}

[[async]] task<> receiveSomehow(World &world, unsigned seed) {
  Dice dice(seed);
  channel<Item> &from = world.either(dice);
  switch (dice.below(8)) {
  case 0:
    world.accept(await with_timeout(from.receive(), dice.moment()));
    break;
  case 1:
    world.accept(await with_timeout([&](auto token) { return from.receive(token); }, dice.moment(),
                                    world.stop.token()));
    break;
  case 2:
    await receiveVia(world, from, briefly(world, dice));
    break;
  case 3:
    await selectOne(world, dice.moment());
    break;
  case 4: {
    auto both = await with_timeout(when_all(world.left.receive(), from.receive()), dice.moment());
    world.accept(std::move(std::get<0>(both)));
    world.accept(std::move(std::get<1>(both)));
    break;
  }
  case 5: {
    task<Receipt> unread = from.receive();
    await yield();
    unread.forget();
    break;
  }
  case 6: {
    std::vector<task<Receipt>> both;
    for (channel<Item> *next : {&world.left, &from})
      both.push_back(next->receive(briefly(world, dice)));
    stream<task<Receipt>> each = when_each(std::move(both));
    std::optional<task<Receipt>> first = await each.next();
    world.accept(await std::move(*first));
    break;
  }
  default:
    world.accept(from.try_receive());
    task_group group;
    group.add(with_timeout(world.finished, dice.moment()));
    await with_timeout(group.join(), dice.moment());
  }
}

[[async]] task<> lockSomehow(World &world, unsigned seed) {
  Dice dice(seed);
  if (dice.below(4) == 0) world.mutex.lock().forget();
  if (dice.below(2)) {
    const auto guard = await with_timeout(world.mutex.lock(), dice.moment());
    ++world.underMutex;
    ++world.mutexTurns;
    await yield();
  } else {
    const auto permit = await world.semaphore.acquire(briefly(world, dice));
    CHECK(++world.permitHolders <= permits);
    const std::shared_ptr<void> leave(nullptr, [&](void *) { --world.permitHolders; });
    await delay(dice.moment());
  }
}

// It can be abandoned at any await without harm.
[[async]] task<> consume(World &world, unsigned seed) {
  Dice dice(seed);
  const scheduler *const home = scheduler::current();
  while (!world.stop.is_cancellation_requested()) {
    try {
      if (dice.below(3))
        await receiveSomehow(world, dice.seed());
      else
        await lockSomehow(world, dice.seed());
    } catch (const timeout_error &) {
      ++timeouts;
    } catch (const operation_canceled &) {
      ++cancellations;
    }
    CHECK(scheduler::current() == home);
  }
}

// Starts consumers on loops, and destroys each loop under them.
void comeAndGo(World &world, unsigned seed) {
  Dice dice(seed);
  std::vector<task<>> orphans;
  while (!world.finished.is_completed()) {
    event_loop loop;
    for (unsigned runs = 1 + dice.below(2); runs > 0; --runs)
      loop.run([&] {
        for (int count = 0; count < 2; ++count) orphans.push_back(consume(world, dice.seed()));
        return delay(dice.moment() * 4);
      });
  }
  for (task<> &orphan : orphans) {
    orphan.wait();
    CHECK(orphan.status() != task_status::faulted);
    abandoned += orphan.status() == task_status::canceled;
  }
}

void playRound() {
  Dice dice(roundSeed);
  World world(dice);
  std::vector<task<>> all;
  for (int count = 0; count < 2; ++count) {
    all.push_back(run([&world, seed = dice.seed()] { return consume(world, seed); }));
    all.push_back(run(long_running, [&world, seed = dice.seed()] { comeAndGo(world, seed); }));
  }
  for (int index = 1; index < producers; ++index)
    all.push_back(
        run([&, index, seed = dice.seed()] { return produce(world, index * itemsEach, seed); }));
  event_loop().run([&] {
    task<> own = produce(world, 0, dice.seed());
    // A lost item would leave this waiting.
    return when_all(std::move(own), with_timeout(world.finished, std::chrono::seconds(60)));
  });
  world.stop.cancel();
  when_all(std::move(all)).get();

  // What the functions have dropped may still be on its way out, on other threads.
  for (int waits = 0; liveFrames != 1 || world.semaphore.available() != permits; ++waits) {
    CHECK(waits < 60'000);
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  const async_mutex::guard guard = with_timeout(world.mutex.lock(), std::chrono::seconds(60)).get();
  CHECK(world.underMutex == world.mutexTurns);
  CHECK(!world.left.try_receive() && !world.right.try_receive());
}

int main(int count, char **arguments) {
  CHECK(count >= 3);
  // The loser of a race, or an abandoned function, may have been about to hear of a timeout.
  set_unobserved_exception_handler([](const std::exception_ptr &error) {
    try {
      std::rethrow_exception(error);
    } catch (const timeout_error &) {
    }
  });
  const std::chrono::seconds length(count > 3 ? std::atoi(arguments[3]) : 0);
  const auto end = std::chrono::steady_clock::now() + length;
  long rounds = 0;
  roundSeed = static_cast<unsigned>(std::atoi(arguments[1]));
  for (; rounds < std::atoi(arguments[2]) || std::chrono::steady_clock::now() < end; ++rounds) {
    playRound();
    ++roundSeed;
  }
  std::printf("%ld rounds, %ld items, %ld timeouts, %ld cancellations, %ld abandoned\n", rounds,
              rounds * itemCount, timeouts.load(), cancellations.load(), abandoned.load());
  CHECK(timeouts > 0 && cancellations > 0 && abandoned > 0);
}
