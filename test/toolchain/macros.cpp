// A macro in which only arguments change is left to the compiler, at any depth. Clang's intrinsics
// would otherwise become built-ins that GCC lacks.
//
// REQUIRES: x86-64
// RUN: %lower_and_run -O1 | FileCheck %s
// RUN: grep -v // %t.lowered.cpp | FileCheck %s --check-prefix=OUTPUT
#include <movenext/async.hpp>

#include <cstdio>
#include <emmintrin.h>

#define LANE(vector, index) _mm_cvtsi128_si32(_mm_srli_si128(vector, 4 * (index)))
#define THIRD() _mm_cvtsi128_si32(_mm_srli_si128(lanes, 8))
#define SHOW(value) std::printf("%s = %d\n", #value, value)
#define RETURN_IF(test, value)                                                                     \
  if (test) return value
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define SUM(a, b) (a + b)
#define SUM_OF(both) (SUM(both))
#define BOTH base, 1
#define TWICE(statement) { statement statement }
#define APPLY(macro, value) (macro(value, 1))
#define FIRST(a, ...) a
#define COUNTED(...) (FIRST(__VA_ARGS__, 0))

struct Mixer {
  __m128i lanes = _mm_set_epi32(4, 3, 2, 1);
  int base = 10;

  [[async]] movenext::task<int> run() {
    await movenext::yield();
    // OUTPUT: LANE(self->lanes, 1)
    std::printf("%d %d\n", LANE(lanes, 1), THIRD());
    // CHECK: 2 3
    SHOW(LANE(lanes, 3));
    // CHECK-NEXT: LANE(lanes, 3) = 4
    TWICE(++base;)
    // OUTPUT: LARGER(self->base, 3)
    std::printf("%d %d %d %d\n", LARGER(base, 3), SUM_OF(BOTH), APPLY(SUM, base), COUNTED(base, 2));
    // CHECK-NEXT: 12 13 13 12
    const int first = LANE(lanes, 0) + await movenext::from_result(LANE(lanes, 1));
    RETURN_IF(LANE(lanes, 0) == 1, first + LANE(lanes, 2));
    return 0;
  }
};

[[async]] int main() {
  Mixer mixer;
  std::printf("%d\n", await mixer.run());
  // CHECK-NEXT: 6
}
