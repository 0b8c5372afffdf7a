// The stub of a function that forks tries its base cases first, where nobody could tell.
//
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx -O2 -Wall -Wextra -Werror %t.cpp -o %t && %t
// RUN: %clangxx -O1 -Wall -Wextra -Werror %t.cpp -o %t.clang && %t.clang
// RUN: %movenext %s --no-line-directives -- -std=c++17 | grep -v '^ *//' > %t.text
// RUN: FileCheck %s --implicit-check-not=gen::base_case < %t.text
#include <movenext/async.hpp>

#include <cstdio>
#include <cstdlib>
#include <stdexcept>

using movenext::run, movenext::task;

#define EXPECT(condition) ((condition) ? void() : (std::puts(#condition), std::abort()))

// CHECK: if (n == 0) return movenext::gen::base_case<builder_type>({});
// CHECK: if (n == 1) return movenext::gen::base_case<builder_type>(n);
[[async]] task<long> fib(int n) {
  if (n == 0) return {};
  if (n == 1) {
    return n;
  }
  task<long> left = run([n] { return fib(n - 1); });
  return await fib(n - 2) + await left;
}

struct Range {
  int *first, *last;
};

// CHECK: if (all.first == all.last) return movenext::gen::base_case<builder_type>();
[[async]] task<> fill(Range all, const int &value) {
  if (all.first == all.last) return;
  *all.first++ = value;
  await run([&] { return fill(all, value); });
}

struct Node {
  // CHECK: if (!next) return movenext::gen::base_case<builder_type>(this);
  [[async]] task<const Node *> last() const {
    if (!next) // The end.
      return this;
    return await run([this] { return next->last(); });
  }
  [[async]] task<Node &> lastByReference() {
    if (!next) return *this;
    return await run([this] { return next->lastByReference(); });
  }

  Node *next;
};

// It has no companion, which could not return a task.
struct Outside {
  [[async]] task<int> depth(int n) const;
};
// CHECK: if (n == 0) return movenext::gen::base_case<builder_type>(0);
[[async]] task<int> Outside::depth(int n) const {
  if (n == 0) return 0;
  return await run([this, n] { return depth(n - 1); }) + 1;
}
[[async]] task<int> callOutside(int n) {
  const Outside object;
  return await object.depth(n);
}

// A later declaration must not change what a name means.
constexpr int limit = 2;
// CHECK: if (n <= limit) return movenext::gen::base_case<builder_type>(limit);
[[async]] task<int> hidden(int n) {
  if (n <= limit) return limit;
  constexpr int limit = 100;
  const int rest = await run([n] { return hidden(n - 1); });
  return rest + limit;
}

// CHECK: if (n < 1) return movenext::gen::base_case<builder_type>(n);
template <class T> [[async]] task<T> countDown(T n) {
  if (n < 1) return n;
  return await run([n] { return countDown(n - 1); });
}

// The stub has other names for these parameters.
// CHECK: if (limit_ > 3) return movenext::gen::base_case<builder_type>(-limit_);
[[async]] task<int> renamed(const int (&all)[limit], int limit) {
  if (limit > 3) return -limit;
  return all[0] + await run([&] { return renamed(all, limit + 1); });
}
// CHECK: if (n == 0) return movenext::gen::base_case<builder_type>(sizeof...(rest_));
template <class... Rest> [[async]] task<int> counted(int n, Rest... rest) {
  if (n == 0) return sizeof...(rest);
  return await run([=] { return counted(n - 1, rest...); });
}

// CHECK: if (n == 0) return movenext::gen::base_case<builder_type>(__builtin_LINE());
[[async]] task<int> lineOfReturn(int n) {
  if (n == 0)
    return __builtin_LINE();
  return await run([n] { return lineOfReturn(n - 1); });
}
constexpr int returnLine = __LINE__ - 3;

// Each of the rest would show.
int effects;

[[async]] task<int> counting(int n) {
  if (++effects, n == 0) return 0;
  return await run([n] { return counting(n - 1); });
}

struct Wrapped {
  bool operator<(int other) const { return ++effects, value < other; }
  Wrapped operator-(int other) const { return {value - other}; }
  int value;
};
template <class T> [[async]] task<int> sometimesCounting(T n) {
  if (n < 1) return 0;
  return await run([n] { return sometimesCounting(n - 1); });
}

struct Throws {
  operator int() const { throw std::runtime_error("conversion"); }
};
[[async]] task<int> converting(Throws value, int n) {
  if (n == 0) return value;
  return await run([=] { return converting(value, n - 1); });
}

thread_local int late = ++effects;
[[async]] task<int> initialising(int n) {
  if (n == 0) return late;
  return await run([=] { return initialising(n - 1); });
}

struct Disposed {
  task<> dispose_async() { return ++effects, movenext::completed_task(); }
};
[[async]] task<int> disposing(Disposed value, int n) {
  if (n == 0) return 0;
  return await run([=] { return disposing(value, n - 1); });
}

[[async]] task<int> afterDirective(int n) {
#define limit 5
  if (n <= limit) return n;
#undef limit
  return await run([n] { return afterDirective(n - 1); });
}

template <class Call> int effectsOf(Call call) {
  effects = 0;
  call().wait();
  return effects;
}

bool fails(task<int> ended) { return ended.exceptions().size() == 1; }

int main() {
  EXPECT(fib(0).get() == 0 && fib(1).get() == 1 && fib(15).get() == 610);
  int values[3] = {};
  fill({values, values + 2}, 7).get();
  EXPECT(values[1] == 7 && values[2] == 0);
  Node tail{nullptr}, head{&tail};
  EXPECT(head.last().get() == &tail && &head.lastByReference().get() == &tail);
  EXPECT(hidden(4).get() == 202 && afterDirective(9).get() == 5);
  EXPECT(callOutside(0).get() == 0 && callOutside(3).get() == 3);
  EXPECT(countDown(3).get() == 0 && countDown(2.5).get() == 0.5);
  EXPECT(lineOfReturn(0).get() == returnLine);
  EXPECT(renamed({10, 20}, 2).get() == 16 && counted(2, 'a', 'b').get() == 2);

  EXPECT(effectsOf([] { return counting(3); }) == 4);
  EXPECT(effectsOf([] { return sometimesCounting(3); }) == 0);
  EXPECT(effectsOf([] { return sometimesCounting(Wrapped{3}); }) == 4);
  EXPECT(effectsOf([] { return disposing({}, 0); }) == 1);
  EXPECT(effectsOf([] { return initialising(0); }) <= 1);
  EXPECT(fails(converting({}, 0)));
}
