// `await` has unary precedence wherever the parser looks ahead, tries a reading, or keeps tokens
// for later.
// RUN: %lower_and_run | FileCheck %s
// RUN: %lower_and_run -std=c++20 | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <functional>
#include <vector>

using movenext::task;

template <class T = int> [[async]] task<T> hop(T value = {}) {
  await movenext::yield();
  return value;
}
struct Box {
  Box(int held = 0) : value(held) {}
  bool is_completed() const { return true; }
  void on_completed(movenext::continuation) const {}
  int& get_result() { return value; }
  int value;
};
#define AWAIT await
#define TWICE(x) ((x) + (x))

struct Later {
  [[async]] task<int> member() { return -await hop(base) * await ::hop<int>(2); }
  std::function<task<int>()> field = [] [[async]] () -> task<int> { return await hop(7); };
  int base = 3;
};
template <class... Ts> [[async]] task<int> sum(Ts... values) { return (await hop(values) + ...); }

[[async]] int main() {
  Box box(2), other(5);
  await (box);
  await ::hop();
  Box declared(await box);
  Box nested(await (Box()));
  (void)Box(await (Box()));
  // CHECK: 2 0
  std::printf("%d %d\n", declared.value, nested.value);

  // CHECK-NEXT: 1 -3 2 1 3
  std::printf("%d %d %d %d %d\n", await box < 3 && 4 > (await box), await (box) - await other,
              await (Box) +2, &await box == &box.value, ++await box);

  std::vector<decltype(await hop(1))> list{await hop(1), await await hop(Box(4))};
  std::function<int()> makers[] = {[x = await hop(8)] { return x; }};
  Box copy(static_cast<decltype(await hop(1))>(6));
  // CHECK-NEXT: 1 4 8 6 1
  std::printf("%d %d %d %d %zu\n", list[0], list[1], makers[0](), copy.value, sizeof await hop('c'));

  Later later;
  // CHECK-NEXT: -6 7 6 2 10
  std::printf("%d %d %d %d %d\n", await later.member(), await later.field(), await sum(1, 2, 3),
              AWAIT hop(2), TWICE(await other));
}
