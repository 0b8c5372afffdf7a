// Copies of bytes: those whose stores and loads have the same width, where a compiler would choose
// otherwise, and the one that makes an `initializer_list`.
#pragma once

#include <movenext/continuation.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <type_traits>

namespace movenext::detail {

// An awaiter that can throw most likely puts the continuation in a container, which copies it with
// one load. That has to wait for two stores to leave the processor's buffer, but not for one.
MOVENEXT_INLINE continuation in_one_piece(continuation next) noexcept {
#if defined(MOVENEXT_GNU) && defined(__clang__) && defined(__x86_64__) && defined(__LP64__) &&     \
    defined(__SSE2__)
  using word_pair __attribute__((vector_size(16))) = std::uintptr_t;
  word_pair words{reinterpret_cast<std::uintptr_t>(next.function()),
                  reinterpret_cast<std::uintptr_t>(next.argument())};
  asm("" : "+x"(words));
  std::memcpy(static_cast<void*>(&next), &words, sizeof next);
#endif
  return next;
}

// Copies a machine from the stack to its frame, with its padding and the fields that are not set.
MOVENEXT_BEGIN_TAGGED_UNION
MOVENEXT_INLINE void relocate(char* to, const char* from, std::size_t size) noexcept {
#if !defined(MOVENEXT_GNU) || defined(__clang__)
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
#if __GNUC__ >= 8
#pragma GCC unroll 16
#endif
  for (std::size_t at = head; at < size; at += word) {
    std::uintptr_t bits;
    std::memcpy(&bits, from + at, word);
    asm("" : "+r"(bits));
    std::memcpy(to + at, &bits, word);
  }
#endif
}
MOVENEXT_END_TAGGED_UNION

// The standard gives an `initializer_list` no constructor for this. MSVC's has a public one, from
// two pointers. Those of libstdc++ and libc++ hold a pointer and a size.
template <class List>
MOVENEXT_INLINE List make_list(const typename List::value_type* first, std::size_t size) noexcept {
  if constexpr (std::is_constructible_v<List, decltype(first), decltype(first)>) {
    return List(first, first + size);
  } else {
    const struct {
      decltype(first) elements;
      std::size_t count;
    } layout{first, size};
    static_assert(sizeof layout == sizeof(List), "this library's initializer_list is unknown");
    List list[1]; // GCC would warn of returning a plain local.
    std::memcpy(static_cast<void*>(list), &layout, sizeof list);
    return list[0];
  }
}

} // namespace movenext::detail
