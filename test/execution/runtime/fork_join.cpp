// Divide and conquer on pools of many sizes: the results, the memory, and the stack.
//
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %sanitize -Wall -Wextra -Werror %t.cpp -o %t.asan && %t.asan
// RUN: %clangxx -O1 -fsanitize=thread -Wall -Wextra -Werror %t.cpp -o %t.tsan && %t.tsan
//
// Optimised, and again as on a system that has no process barrier.
// RUN: %gxx -O2 -Wall -Wextra -Werror -c %t.cpp -o %t.o && %gxx %t.o -o %t && %t
// RUN: echo 'extern "C" long __wrap_syscall(long, ...) { return -1; }' > %t.refuse.cpp
// RUN: %gxx %t.o %t.refuse.cpp -Wl,--wrap=syscall -o %t.fenceless && %t.fenceless
#include <movenext/async.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

using namespace movenext;

#define CHECK(condition) ((condition) ? void() : fail(#condition))

thread_pool *pool;

[[noreturn]] void fail(const char *condition) {
  std::fprintf(stderr, "with %zu threads, %s is false\n", pool->size(), condition);
  std::abort();
}

// Relaxed, so that counting hides no race.
std::atomic<long> alive{0}, mostAlive{0};
struct Counted {
  Counted() {
    const long now = alive.fetch_add(1, std::memory_order_relaxed) + 1;
    if (now > mostAlive.load(std::memory_order_relaxed))
      mostAlive.store(now, std::memory_order_relaxed);
  }
  Counted(const Counted &) : Counted() {}
  ~Counted() { alive.fetch_sub(1, std::memory_order_relaxed); }
};

[[async]] task<long> fib(long n, Counted counted = {}) {
  if (n < 2) return n;
  task<long> left = run(*pool, [n, counted] { return fib(n - 1, counted); });
  const long right = await fib(n - 2);
  return await std::move(left) + right;
}

// Its lambdas do more than call, so each of its awaits pauses.
[[async]] task<long> pausingFib(long n, Counted counted = {}) {
  if (n < 2) return n;
  const auto fork = [&](long less) {
    return run(*pool, [less, counted] {
      task<long> started = pausingFib(less, counted);
      return started;
    });
  };
  const auto [left, right] = await when_all(fork(n - 1), fork(n - 2));
  return left + right;
}

long blockingFib(long n) {
  if (n < 2) return n;
  task<long> left = run(*pool, [n] { return blockingFib(n - 1); });
  task<long> right = run(*pool, [n] { return blockingFib(n - 2); });
  const long first = left.get();
  return first + right.get();
}

enum class Way { together, oldestFirst, yielding };

[[async]] task<long> leaves(int depth, int width, Way way) {
  if (depth == 0) {
    if (way == Way::yielding) await switch_to(*pool);
    return 1;
  }
  std::vector<task<long>> children;
  for (int i = 0; i < width; ++i)
    children.push_back(run(*pool, [=] { return leaves(depth - 1, width, way); }));
  long sum = 0;
  if (way == Way::oldestFirst)
    for (task<long> &child : children) sum += await child;
  else
    for (const long part : await when_all(std::move(children))) sum += part;
  return sum;
}

template <class Text> [[async]] task<Text> reversed(Text text) {
  if (text.size() < 2) return text;
  const std::size_t half = text.size() / 2;
  auto [back, front] = await when_all(run(*pool, [&] { return reversed(text.substr(half)); }),
                                      run(*pool, [&] { return reversed(text.substr(0, half)); }));
  return back + front;
}

struct Node {
  explicit Node(int depth) {
    if (depth > 0) left.reset(new Node(depth - 1)), right.reset(new Node(depth - 1));
  }

  [[async]] task<Node &> leftmost(int &visits) {
    ++visits;
    if (!left) return *this;
    int others = 0;
    task<Node &> other = run(*pool, [this, &others] { return right->leftmost(others); });
    Node &found = await left->leftmost(visits);
    await other;
    visits += others;
    return found;
  }

  std::unique_ptr<Node> left, right;
};

int mayThrow(int value) { return value == 5 ? throw std::runtime_error("argument") : value; }

[[async]] task<> failing(int first, int count) {
  if (count == 1 && first % 16 == 9) throw std::runtime_error("leaf");
  if (count == 1) return;
  const int half = count / 2;
  await when_all(run(*pool, [=] { return failing(first, half); }),
                 run(*pool, [=] { return failing(mayThrow(first + half), half); }));
}

async_local<int> level;

[[async]] task<> inherits(int expected, int depth) {
  CHECK(level.get() == expected && !std::current_exception());
  if (depth == 0) return;
  const int own = depth % 3 == 0 ? depth : 0;
  own ? level.set(own) : level.reset();
  task<> child = run(*pool, [=] { return inherits(own, depth - 1); });
  level.set(-1);
  if (depth % 2 == 0) level.reset();
  await child;
  CHECK(level.get() == (depth % 2 == 0 ? 0 : -1));
  level.reset();
  try {
    throw std::runtime_error("being handled");
  } catch (const std::runtime_error &) {
    await run(*pool, [=] [[async]] () -> task<> { await inherits(0, depth / 2); });
  }
}

[[async]] task<int> chain(int length) {
  if (length == 0) return 0;
  return await run(*pool, [=] { return chain(length - 1); }) + 1;
}

// Gives how far down the stack the last link ran.
[[async]] task<const char *> nested(int length) {
  if (length == 0) return static_cast<const char *>(__builtin_frame_address(0));
  return await run(*pool, [=] { return nested(length - 1); });
}

template <class Function> auto onPool(Function function) { return run(*pool, function).get(); }

void checkResults() {
  mostAlive = 0;
  CHECK(onPool([] { return fib(22); }) == 17711);
  CHECK(onPool([] { return pausingFib(20); }) == 6765);
  // Breadth first, there would be over 20,000.
  CHECK(mostAlive < 1000 + 200 * static_cast<long>(pool->size()) && alive == 0);
  CHECK(onPool([] { return blockingFib(15); }) == 610);

  for (const Way way : {Way::together, Way::oldestFirst, Way::yielding}) {
    CHECK(onPool([=] { return leaves(5, 5, way); }) == 3125);
    CHECK(onPool([=] { return leaves(2, 40, way); }) == 1600);
    CHECK(onPool([=] { return leaves(1, 3000, way); }) == 3000);
  }

  std::string text;
  for (int i = 0; i < 300; ++i) text += std::to_string(i);
  CHECK(onPool([&] { return reversed(text); }) == std::string(text.rbegin(), text.rend()));

  Node root(8);
  int visits = 0;
  CHECK(!run(*pool, [&] { return root.leftmost(visits); }).get().left && visits == 511);

  task<> failed = run(*pool, [] { return failing(0, 256); });
  failed.wait();
  std::string first;
  try {
    failed.get();
  } catch (const std::runtime_error &error) {
    first = error.what();
  }
  CHECK(first == "argument");

  onPool([] { return inherits(0, 12); });
}

int main() {
  // Of several faults, an await sees only the first.
  set_unobserved_exception_handler([](std::exception_ptr) {});
  for (const std::size_t threads : {1, 2, 3, 16, 64}) {
    thread_pool own(threads);
    pool = &own;
    checkResults();
    if (threads > 2) continue;
    CHECK(onPool([] { return chain(100'000); }) == 100'000);
    if (threads > 1) continue;
    // A job runs in place, and so further down, unless it is some other work's turn.
    bool hasNested = false;
    for (int attempt = 0; attempt < 10; ++attempt)
      hasNested |= onPool([] { return nested(3); }) < onPool([] { return nested(1); });
    CHECK(hasNested);
  }
}
