// A body with setjmp, alloca or a computed goto is not inlined by force. GCC would refuse that, or
// let the stack grow with each call in a loop.
// RUN: %lower_and_run -O2 | FileCheck %s
#include <movenext/async.hpp>

#include <alloca.h>
#include <csetjmp>
#include <cstdio>

using movenext::task;

std::jmp_buf back;
char *volatile seen;

[[async]] task<int> jumps() {
  await movenext::yield();
  if (setjmp(back)) return 1;
  std::longjmp(back, 1);
}

[[async]] task<int> dispatches(int index) {
  await movenext::yield();
  {
    static void *const targets[] = {&&first, &&second};
    goto *targets[index];
  first:
    return 1;
  second:
    return 2;
  }
}

[[async]] task<int> allocates(std::size_t size) {
  seen = static_cast<char *>(alloca(size));
  return *seen = 1;
}

[[async]] task<int> repeats() {
  int sum = 0;
  for (int round = 0; round < 100'000; ++round) sum += await allocates(1000 + round % 2);
  return sum;
}

int main() {
  std::printf("%d %d %d\n", jumps().get(), dispatches(1).get(), repeats().get());
  // CHECK: 1 2 100000
}
