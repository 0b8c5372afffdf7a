// The output refuses to build if the compiler takes another side of an #if than the tool did.
// RUN: %movenext %s -o %t.cpp -- -DMODE=1
// RUN: %gxx -DMODE=1 %t.cpp -o %t && %t
// RUN: not %gxx -DMODE=0 -fsyntax-only %t.cpp 2>&1 | FileCheck %s
// RUN: not %gxx -DMODE=2 -fsyntax-only %t.cpp 2>&1 | FileCheck %s
// CHECK: error: {{.*}}movenext lowered the other side of this condition
#include <movenext/async.hpp>

[[async]] int main() {
#if MODE == 0
  return 1;
#elif MODE == 1
  await movenext::yield();
  return 0;
#else
  return 2;
#endif
}
