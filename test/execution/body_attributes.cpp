// An attribute that says how a function is compiled covers its body.
// REQUIRES: x86_64
// RUN: %lower_and_run -O2 -Wall -Wno-unknown-attributes -Werror | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <immintrin.h>

using movenext::task;

[[async]] task<unsigned> same(unsigned word) {
  await movenext::yield();
  return word;
}

[[async]] __attribute__((target("sse4.2"))) task<unsigned> after(unsigned word) {
  const unsigned first = _mm_crc32_u32(0, word);
  return _mm_crc32_u32(first, await same(_mm_crc32_u32(1, word)));
}
[[gnu::target("sse4.2"), async]] task<unsigned> listed(unsigned word) {
  const unsigned first = _mm_crc32_u32(0, word);
  return _mm_crc32_u32(first, await same(_mm_crc32_u32(1, word)));
}
[[gnu::target("sse4.2")]] task<unsigned> declared(unsigned word);
[[async]] task<unsigned> declared(unsigned word) {
  const unsigned first = _mm_crc32_u32(0, word);
  return _mm_crc32_u32(first, await same(_mm_crc32_u32(1, word)));
}
template <class... Words> [[async, gnu::target("sse4.2")]] task<unsigned> folded(Words... words) {
  const unsigned first = _mm_crc32_u32(0, words...);
  return _mm_crc32_u32(first, await same(_mm_crc32_u32(1, words))...);
}
__attribute__((target("sse4.2"))) unsigned plain(unsigned word) {
  return _mm_crc32_u32(_mm_crc32_u32(0, word), _mm_crc32_u32(1, word));
}

[[async]] task<int> lanes(int word) {
  auto first = _mm_set1_epi32(word);
  __m128i sum = _mm_add_epi32(first, _mm_set1_epi32(static_cast<int>(await same(1))));
  await movenext::yield();
  return _mm_cvtsi128_si32(_mm_add_epi32(first, sum));
}

// UBSan would end the program here.
[[async]] __attribute__((no_sanitize("undefined"))) task<int> shifted(int bits) {
  await movenext::yield();
  volatile int result = 1 << bits;
  return result * 0;
}

[[async]] task<> all() {
  const unsigned wanted = plain(5);
  std::printf("%d %d %d %d %d\n", await after(5) == wanted, await listed(5) == wanted,
              await declared(5) == wanted, await folded(5U) == wanted, await shifted(40) + await lanes(2));
}

int main() { all().get(); } // CHECK: 1 1 1 1 5
