// An attribute that says how a function is compiled covers its body.
// REQUIRES: x86_64
// RUN: %lower_and_run -O2 -Wall -Wno-unknown-attributes -Werror | FileCheck %s
#include <movenext/async.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <immintrin.h>
#include <vector>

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

[[async, gnu::target("sse4.2")]] task<unsigned> per_thread() {
  thread_local unsigned seed = _mm_crc32_u32(0, 1);
  await movenext::yield();
  return seed;
}

// The frame is aligned for vectors that the rest of the file has no use for.
[[async, gnu::target("avx2")]] task<int> wide(int word) {
  __m256i kept = _mm256_set1_epi32(word);
  await movenext::yield();
  return _mm256_extract_epi32(kept, 0) + static_cast<int>(reinterpret_cast<std::uintptr_t>(&kept) % 32);
}
bool wide_is_aligned() {
  if (!__builtin_cpu_supports("avx2")) return true;
  std::vector<task<int>> tasks;
  std::vector<std::vector<char>> gaps;
  for (std::size_t i = 0; i < 32; ++i) gaps.emplace_back(8 + 16 * i), tasks.push_back(wide(0));
  return std::all_of(tasks.begin(), tasks.end(), [](task<int>& one) { return one.get() == 0; });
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

int main() {
  all().get();                                                         // CHECK: 1 1 1 1 5
  std::printf("%d %d\n", per_thread().get() != 0, wide_is_aligned()); // CHECK-NEXT: 1 1
}
