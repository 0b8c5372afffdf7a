// Turning a vector into one of smaller elements in the same memory, which saves an allocation. The
// standard has no way to, so this needs the three pointers of libstdc++'s plain vector.
#pragma once

#include <movenext/port/config.hpp>

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <vector>

namespace movenext::detail {

#if defined(MOVENEXT_GNU) && defined(_GLIBCXX_USE_ALLOCATOR_NEW) && !defined(_GLIBCXX_DEBUG) &&    \
    !defined(_GLIBCXX_SANITIZE_VECTOR) && !defined(_GLIBCXX_PROFILE)
inline constexpr bool knows_vectors = true;
#else
inline constexpr bool knows_vectors = false;
#endif

// The block is later freed with the size and the alignment that it was allocated with.
template <class To, class From>
inline constexpr bool can_share_room =
    knows_vectors && std::is_trivially_copyable_v<To> && !std::is_same_v<To, bool> &&
    sizeof(From) % sizeof(To) == 0 && alignof(To) <= alignof(From) &&
    alignof(From) <= __STDCPP_DEFAULT_NEW_ALIGNMENT__;

template <class T> struct open_vector : std::vector<T> {
  MOVENEXT_INLINE static auto& pointers(std::vector<T>& of) noexcept {
    return of.*&open_vector::_M_impl;
  }
};

// Leaves `from` empty. Each of its elements must start with a To, and have nothing to destroy.
template <class To, class From>
MOVENEXT_INLINE std::vector<To> narrow_in_place(std::vector<From>& from) noexcept {
  static_assert(can_share_room<To, From>);
  auto& old = open_vector<From>::pointers(from);
  auto* const first = reinterpret_cast<To*>(old._M_start);
  To* last = first;
  for (const From *next = old._M_start, *const end = old._M_finish; next != end; ++next)
    std::memmove(static_cast<void*>(last++), static_cast<const void*>(next), sizeof(To));

  std::vector<To> narrowed;
  auto& fresh = open_vector<To>::pointers(narrowed);
  fresh._M_start = first;
  fresh._M_finish = last;
  fresh._M_end_of_storage = reinterpret_cast<To*>(old._M_end_of_storage);
  old._M_start = old._M_finish = old._M_end_of_storage = nullptr;
  return narrowed;
}

} // namespace movenext::detail
