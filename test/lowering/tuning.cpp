// A body is copied only where that pays, and a function's neighbours have no say in it.
// RUN: %lower_and_run -DCROWDED | FileCheck %s --check-prefix=OUTPUT
// RUN: grep -v '^// [A-Z]' %t.lowered.cpp | FileCheck %s
// RUN: %movenext %s | grep -v '^// [A-Z]' | FileCheck %s
// RUN: %movenext %s --compact | grep -v '^// [A-Z]' | FileCheck %s --check-prefix=COMPACT
#include <movenext/async.hpp>

#include <cstdio>
#include <string>

using movenext::task;

task<int> later(int value) {
  return movenext::run([value] { return value; });
}

#define TEN(text) text text text text text text text text text text

// COMPACT-NOT: starts_on_the_stack
// COMPACT-NOT: is_completed_inline

// CHECK: struct tiny_machine :{{.*}} movenext::starts_on_the_stack
[[async]] task<int> tiny(int x) { return await later(x); }

// CHECK: struct wordy_machine :{{.*}} movenext::starts_on_the_stack
[[async]] task<int> wordy(int x) {
  if (x < 0) { TEN(TEN(std::puts("negative");)) }
  return await later(x);
}

// CHECK-LABEL: struct keeps_object_machine
// CHECK-NOT:   starts_on_the_stack
[[async]] task<int> keeps_object(std::string text) {
  const int first = await later(1);
  return first + static_cast<int>(text.size());
}

// CHECK-LABEL: struct many_awaits_machine
// CHECK-NOT:   starts_on_the_stack
[[async]] task<int> many_awaits(int x) {
  TEN(x = await later(x + 1);)
  return x;
}

// CHECK-LABEL: struct calls_machine
// CHECK:       awaiter0.is_completed_inline(turn)
// CHECK:       awaiter1.is_completed(turn)
// CHECK:       awaiter2.is_completed_inline(turn)
[[async]] task<int> calls(int count) {
  int sum = await tiny(1);
  sum += await wordy(1);
  for (int i = 0; i < count; ++i) sum += await wordy(i);
  return sum;
}

// COMPACT: struct marked_machine
// COMPACT: is_completed_inline
[[async, gnu::hot]] task<int> marked(int x) { return await tiny(x) * 2; }

#define LINK(name, callee)                                                                         \
  [[async]] task<int> name(int x) { return await callee(x) + 1; }
#define FIVE(name, callee)                                                                         \
  LINK(name##1, callee) LINK(name##2, name##1) LINK(name##3, name##2) LINK(name##4, name##3)       \
  LINK(name, name##4)
#define TWENTY(name, callee)                                                                       \
  FIVE(name##a, callee) FIVE(name##b, name##a) FIVE(name##c, name##b) FIVE(name, name##c)

#if defined(CROWDED)
TWENTY(p, later) TWENTY(q, p) TWENTY(r, q) TWENTY(s, r) TWENTY(t, s)

int main() {
  std::printf("%d %d %d %d %d\n", keeps_object("ab").get(), many_awaits(0).get(), calls(5).get(),
              marked(4).get(), t(0).get());
  // OUTPUT: 3 10 12 8 100
}
#endif
