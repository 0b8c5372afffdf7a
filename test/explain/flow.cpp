// The state diagram has each path that the function can take, and no other.
// RUN: %movenext explain %s --json | %python %S/Inputs/transitions.py \
// RUN:   | FileCheck %s --match-full-lines
// RUN: %movenext explain %s --json -- -fno-exceptions | %python %S/Inputs/transitions.py \
// RUN:   | FileCheck %s --match-full-lines --check-prefix=NOTHROW
#include <movenext/async.hpp>

using movenext::task;

extern task<bool> a, b, c;

// CHECK: straight: 0!exception 0>1 1!exception 1>result start>0
// NOTHROW: straight: 0>1 1>result start>0
[[async]] task<> straight() {
  await a;
  await b;
}

// NOTHROW: loop: 0>0 0>1 1>result start>0 start>1
[[async]] task<> loop(int n) {
  while (n--) await a;
  await b;
}

// NOTHROW: endless: 0>0 0>1 0>result 1>0 start>0
[[async]] task<> endless(int n) {
  for (;;) {
    await a;
    if (n == 1) continue;
    if (n == 2) break;
    for (int i = 0; i < n; ++i)
      if (i) break;
    await b;
  }
}

// NOTHROW: short_circuit: 0>2 0>result 2>result start>0 start>result
// The second await is never reached, nor the third without the first.
[[async]] task<> short_circuit(bool flag) {
  if (flag && await a) {
    do {
      if (false) await b;
      await c;
    } while (false);
  }
}

// NOTHROW: jumps: 0>1 1>2 2>0 2>1 2>2 2>result start>0 start>1 start>2
[[async]] task<> jumps(int n) {
again:
  switch (n) {
  case 0:
    await a;
    [[fallthrough]];
  case 1:
    await b;
  }
  if (await c) goto again;
}

// The block runs on the way out of the loop, and on the way round it. Nothing skips it.
// CHECK: cleanup: 0>1 1!exception 1>0 1>result start>0
[[async]] task<> cleanup() {
  while (true) {
    {
      if (await a) return;
    }
    [[finally]] {
      await b;
    }
  }
}

// A stream that is closed returns from its `emit`.
// NOTHROW: items: 0>0 0>result start>0
[[async]] movenext::stream<int> items() {
  while (true) await movenext::emit(1);
}

#if __cpp_exceptions
// CHECK: handlers: 0!1 0!result 0>2 1!exception 1>2 2!exception 2>result start>0
[[async]] task<> handlers() {
  try {
    await a;
  } catch (int) {
    await b;
  } catch (...) {
    return;
  }
  await c;
}

// CHECK: throws: 0!exception start>0
[[async]] task<> throws() {
  await a;
  throw 1;
}
#endif
