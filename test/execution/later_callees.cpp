// A caller moves below the callees that it fuses, unless that could change what it means.
// RUN: %movenext %s -o %t.cpp
// RUN: %gxx -O2 -Wall -Wextra -Werror %t.cpp -o %t.gcc && %t.gcc
// RUN: %clangxx -Wall -Wextra -Werror %t.cpp -o %t.clang && %t.clang
// RUN: %movenext %s --no-line-directives | grep '^ *[^ /].*awaiter.*<decltype' | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <cstdlib>
#include <type_traits>

using movenext::task;

static void expect(task<int> actual, int wanted, int line = __builtin_LINE()) {
  if (actual.get() == wanted) return;
  std::printf("line %d: not %d\n", line, wanted);
  std::exit(1);
}
[[async]] static task<int> pauses(int n) {
  await movenext::yield();
  return n;
}

// A chain, with functions on the way that use the callers, and one that has to move too.
// CHECK: make_pauses_machine(n)
// CHECK: make_bottom_machine(n)
// CHECK: make_middle_machine(1)
// CHECK: make_top_machine()
namespace chain {
static task<int> middle(int n);
namespace {
task<int> bottom(int n);
}
constexpr int line_of_top = __LINE__ + 1;
[[async]] task<int> top() { return await middle(1) + __LINE__; }
task<int> plain() { return top(); }
[[async]] task<int> follower() { return await top(); }
struct Unrelated {
  int n;
};
static int tenfold(int n) { return 10 * n; }
[[async]] static task<int> middle(int n) { return tenfold(await bottom(n)); }
namespace {
[[async]] task<int> bottom(int n) { return await pauses(n); }
} // namespace
} // namespace chain

// Members keep their access, and overrides their meaning.
// CHECK: make_helper_machine_{{.*}}(1)
// CHECK: make_helper_machine_{{.*}}(2)
// CHECK: make_helper_machine_{{.*}}(3)
struct Handler {
  virtual ~Handler() = default;
  virtual task<int> first() = 0;
  virtual task<int> second() = 0;
};
class Service : public Handler {
public:
  [[async]] task<int> first() override { return await helper(1); }
  [[async]] task<int> second() override { return await helper(2); }
  template <class T> [[async]] task<T> third() { return await helper(3); }

private:
  [[async]] task<int> helper(int n) { return base + await movenext::from_result(n); }
  int base = 100;
};
template <class T, class = void> constexpr bool shows_base = false;
template <class T> constexpr bool shows_base<T, std::void_t<decltype(T::base)>> = true;
static_assert(!shows_base<Service>);

// A lambda moves with the function that it is in.
// CHECK: make_after_lambda_machine()
task<int> after_lambda();
[[async]] task<int> with_lambda() {
  return await [] [[async]] () -> task<int> { return await after_lambda(); }();
}
[[async]] task<int> after_lambda() { return await movenext::from_result(4); }

// CHECK: awaiter_for<decltype(odd(n - 1))>
// CHECK: make_even_machine(n - 1)
task<int> odd(int n);
[[async]] task<int> even(int n) { return n == 0 ? 1 : await odd(n - 1); }
[[async]] task<int> odd(int n) { return n == 0 ? 0 : await even(n - 1); }

// Each of these callers would give 2 below its callee.
// CHECK-NOT: make_later_machine
#define CALLEE                                                                                     \
  [[async]] task<int> later() { return await movenext::from_result(0); }
constexpr int outer = 1;

namespace overload {
int pick(long) { return 1; }
task<int> later();
[[async]] task<int> caller() { return await later() + pick(0); }
int pick(int) { return 2; }
CALLEE
} // namespace overload

namespace hiding {
task<int> later();
[[async]] task<int> caller() { return await later() + outer; }
enum { outer = 2 };
CALLEE
} // namespace hiding

namespace better {
inline int pick(int) { return 2; }
} // namespace better
namespace using_declaration {
int pick(long) { return 1; }
task<int> later();
[[async]] task<int> caller() { return await later() + pick(0); }
using better::pick;
CALLEE
} // namespace using_declaration

namespace defaults {
int pick(long) { return 1; }
int pick(int, int) { return 2; }
task<int> later();
[[async]] task<int> caller() { return await later() + pick(0); }
int pick(int, int = 0);
CALLEE
} // namespace defaults

namespace completion {
struct Base {};
struct Derived;
int pick(void *) { return 1; }
int pick(Base *) { return 2; }
Derived *pointer = nullptr;
task<int> later();
[[async]] task<int> caller() { return await later() + pick(pointer); }
struct Derived : Base {};
CALLEE
} // namespace completion

namespace operators {
struct Item {};
int operator+(Item, long) { return 1; }
task<int> later();
[[async]] task<int> caller() { return await later() + (Item() + 0); }
int operator+(Item, int) { return 2; }
CALLEE
} // namespace operators

namespace by_argument {
struct Item {};
template <class T, class = void> struct rank : std::integral_constant<int, 1> {};
template <class T> struct rank<T, decltype(weigh(T()))> : std::integral_constant<int, 2> {};
task<int> later();
[[async]] task<int> caller() { return await later() + rank<Item>::value; }
void weigh(Item);
CALLEE
} // namespace by_argument

namespace macro {
#define NUMBER 1
task<int> later();
[[async]] task<int> caller() { return await later() + NUMBER; }
#undef NUMBER
#define NUMBER 2
CALLEE
} // namespace macro

// This one would not compile.
struct Early {
  [[async]] task<int> caller() { return await later() + 1; }
  using Pointer = decltype(&Early::caller);
  CALLEE
};

int main() {
  expect(chain::plain(), 10 + chain::line_of_top);
  expect(chain::follower(), 10 + chain::line_of_top);
  Service service;
  expect(static_cast<Handler &>(service).first(), 101);
  expect(service.second(), 102);
  expect(service.third<int>(), 103);
  expect(with_lambda(), 4);
  expect(even(7), 0);
  for (auto caller : {overload::caller, hiding::caller, using_declaration::caller, defaults::caller,
                      completion::caller, operators::caller, by_argument::caller, macro::caller})
    expect(caller(), 1);
  expect(Early().caller(), 1);
}
