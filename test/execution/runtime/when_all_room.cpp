// The results of a short when_all take the memory of its tasks, and are an ordinary vector.
// RUN: %lower_and_run -O2 -fsized-deallocation | FileCheck %s --check-prefixes=CHECK,REUSED
// RUN: %gxx -D_GLIBCXX_DEBUG %t.lowered.cpp -o %t && %t | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <vector>

using movenext::task;

struct Three {
  char letters[3];
};

template <class T, class Make, class Read>
[[async]] task<> gather(const char *name, int count, Make make, Read read) {
  std::vector<task<T>> tasks;
  for (int index = 0; index < count; ++index) tasks.push_back(movenext::from_result(make(index)));
  const void *const room = tasks.data();
  auto values = await movenext::when_all(std::move(tasks));
  const bool is_reused = count > 0 && room == static_cast<const void *>(values.data());
  for (int index = count; index < 200; ++index) values.push_back(make(index));
  int right = 0;
  for (int index = 0; index < 200; ++index) right += read(values.at(index)) == index % 100;
  std::printf("%s: %d right, %zu left, reused %d\n", name, right, tasks.size(), is_reused);
}

template <class T> task<> numbers(const char *name, int count) {
  return gather<T>(
      name, count, [](int index) { return static_cast<T>(index % 100); },
      [](T value) { return static_cast<int>(value); });
}

[[async]] int main() {
  await numbers<long>("long", 5);
  await numbers<char>("char", 64);
  await numbers<double>("double", 1);
  await numbers<long double>("long double", 3);
  await numbers<int>("none", 0);
  await numbers<int>("many", 65);
  await gather<Three>(
      "three", 7, [](int index) { return Three{{0, 0, static_cast<char>(index % 100)}}; },
      [](Three value) { return value.letters[2]; });
}

// CHECK:       long: 200 right, 0 left,
// REUSED-SAME: reused 1
// CHECK-NEXT:  char: 200 right, 0 left,
// REUSED-SAME: reused 1
// CHECK-NEXT:  double: 200 right, 0 left,
// CHECK-NEXT:  long double: 200 right, 0 left,
// CHECK-NEXT:  none: 200 right, 0 left, reused 0
// CHECK-NEXT:  many: 200 right, 0 left, reused 0
// CHECK-NEXT:  three: 200 right, 0 left, reused 0
