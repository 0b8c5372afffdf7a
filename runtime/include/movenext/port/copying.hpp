// Copies whose stores and loads have the same width, where a compiler would choose otherwise.
#pragma once

#include <movenext/continuation.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace movenext::detail {

// An awaiter that can throw most likely puts the continuation in a container, which copies it with
// one load. That has to wait for two stores to leave the processor's buffer, but not for one.
MOVENEXT_INLINE continuation in_one_piece(continuation next) noexcept {
#if defined(__clang__) && defined(__x86_64__) && defined(__LP64__) && defined(__SSE2__)
  using word_pair __attribute__((vector_size(16))) = std::uintptr_t;
  word_pair words{reinterpret_cast<std::uintptr_t>(next.function()),
                  reinterpret_cast<std::uintptr_t>(next.argument())};
  asm("" : "+x"(words));
  std::memcpy(static_cast<void*>(&next), &words, sizeof next);
#endif
  return next;
}

// Copies a machine from the stack to its frame.
MOVENEXT_INLINE void relocate(char* to, const char* from, std::size_t size) noexcept {
#if defined(__clang__)
  std::memcpy(to, from, size);
#else
  // GCC copies in vectors, and each such load has to wait for the narrower stores before it. So
  // this copies `state` and `builder`, and then a word at a time.
  constexpr std::size_t word = sizeof(void*), head = 8;
  if (size % word != 0) return void(std::memcpy(to, from, size));
  for (std::size_t at = 0; at < head; at += sizeof(int)) {
    int bits;
    std::memcpy(&bits, from + at, sizeof bits);
    asm("" : "+r"(bits));
    std::memcpy(to + at, &bits, sizeof bits);
  }
#pragma GCC unroll 16
  for (std::size_t at = head; at < size; at += word) {
    std::uintptr_t bits;
    std::memcpy(&bits, from + at, word);
    asm("" : "+r"(bits));
    std::memcpy(to + at, &bits, word);
  }
#endif
}

} // namespace movenext::detail
