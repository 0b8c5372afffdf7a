// GCC warns, under any flags, of a pragma on a loop whose shape it does not recognise.
// RUN: %lower_and_run -O0 -Werror | FileCheck %s
// RUN: %lower_and_run -O2 -Werror | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>

[[async]] movenext::task<int> sum(int count) {
  int total = 0;
#pragma GCC unroll 2
  for (int i = 0; i < count; ++i) total += await movenext::from_result(i);
  return total;
}

int main() { std::printf("%d\n", sum(4).get()); } // CHECK: 6
