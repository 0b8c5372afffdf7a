// What GCC accepts does not stop the tool, unless the lowering depends on it.
//
// RUN: %with_gcc(-w -fcoroutines) | FileCheck %s
// CHECK: 3 33 1 1000000 7
//
// An error that GCC finds too is reported.
// RUN: not %movenext %s -- -fcoroutines -DWRONG 2>&1 | grep "undeclared identifier 'missing'"
#include <movenext/async.hpp>

#include <cmath>
#include <coroutine>
#include <cstdio>
#include <quadmath.h>
#include <string>

struct Size {
  int n;
};
Size size_of(const std::string& text) { return {text.size()}; }

constexpr long count() {
  long total = 0;
  for (int outer = 0; outer < 5; ++outer)
    for (int inner = 0; inner < 100000; ++inner) total += 2;
  return total;
}

int with_extension(int length) {
  int values[length] = {7};
#ifdef WRONG
  missing();
#endif
  return values[0];
}

[[async]] int main() {
  constexpr double root = std::sqrt(4.0);
  await movenext::yield();
  static_assert(root == 2);
  constexpr long counted = count();
  std::printf("%d %d %d %ld %d\n", size_of("abc").n, FLT128_DIG,
              std::suspend_never().await_ready(), counted, with_extension(2));
}
