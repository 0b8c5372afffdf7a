// A file has a budget for inlined bodies, and the other machines share the code that drives them.
// RUN: %lower_and_run -DLARGE | FileCheck %s --check-prefix=OUTPUT
// RUN: grep -v '^// [A-Z]' %t.lowered.cpp | FileCheck %s --check-prefixes=BOTH,LARGE
// RUN: %movenext %s | grep -v '^// [A-Z]' | FileCheck %s --check-prefixes=BOTH,SMALL
// RUN: %movenext %s --compact | grep -v '^// [A-Z]' | FileCheck %s --check-prefix=COMPACT
// RUN: %movenext %s -- -DCHAIN | grep -c ' = movenext::compact_builder_[f]or' | FileCheck %s --check-prefix=CHAIN
#include <movenext/async.hpp>

#include <cstdio>

using movenext::task;

task<int> later(int value) {
  return movenext::run([value] { return value; });
}

// BOTH-LABEL: task<int> quiet(
// SMALL-NOT:    _builder_for
// SMALL:        stack_builder_for
// LARGE-NOT:    _builder_for
// LARGE:        compact_builder_for
[[async]] task<int> quiet(int x) { return await later(x) + 1; }

// BOTH-LABEL: make_inner_machine(
// BOTH-NOT:     compact_builder_for
// BOTH:         MOVENEXT_INLINE
// COMPACT-LABEL: make_inner_machine(
// COMPACT-NOT:     MOVENEXT_INLINE
// COMPACT:         compact_builder_for
[[async]] task<int> inner(int x) { return await later(x); }

// BOTH-LABEL: task<int> busy(
// BOTH-NOT:     compact_builder_for
// BOTH:         MOVENEXT_INLINE
[[async]] task<int> busy(int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i) sum += await inner(i);
  return sum;
}

// BOTH-LABEL: task<int> marked(
// BOTH-NOT:     compact_builder_for
// BOTH:         MOVENEXT_INLINE
// COMPACT-LABEL: task<int> marked(
// COMPACT-NOT:     compact_builder_for
// COMPACT:         MOVENEXT_INLINE
[[async, gnu::hot]] task<int> marked(int x) { return await later(x) * 2; }

#define LINK(name, callee)                                                                         \
  [[async]] task<int> name(int x) { return await callee(x) + 1; }
#define FIVE(name, callee)                                                                         \
  LINK(name##1, callee) LINK(name##2, name##1) LINK(name##3, name##2) LINK(name##4, name##3)       \
  LINK(name, name##4)
#define TWENTY(name, callee)                                                                       \
  FIVE(name##a, callee) FIVE(name##b, name##a) FIVE(name##c, name##b) FIVE(name, name##c)

// Inlining each of these into the next would copy 800 bodies, so every third stays a call.
// CHAIN: {{^13$}}
#if defined(CHAIN) || defined(LARGE)
TWENTY(p, later) TWENTY(q, p)
#endif

#if defined(LARGE)
TWENTY(r, q) TWENTY(s, r) TWENTY(t, s)

int main() {
  std::printf("%d %d %d %d\n", quiet(1).get(), busy(5).get(), marked(4).get(), t(0).get());
  // OUTPUT: 2 10 8 100
}
#endif
