// Static memory for what no async function has brought its own for: the waits and sources that
// plain functions make, and callbacks that are posted. It is cut as needed, and the pieces are used
// again for their own kind.
#pragma once

#include <movenext/port/bare/halt.hpp>

#include <cstddef>

#if !defined(MOVENEXT_SPARE_BYTES)
#define MOVENEXT_SPARE_BYTES (128 * sizeof(void*))
#endif

namespace movenext {
namespace detail {

// A room has two words before it. On 32-bit RISC-V, `new` promises twice that alignment.
inline constexpr std::size_t room_alignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__ > 2 * sizeof(void*)
                                                  ? __STDCPP_DEFAULT_NEW_ALIGNMENT__
                                                  : 2 * sizeof(void*);

constexpr std::size_t in_whole_rooms(std::size_t size) noexcept {
  return (size + room_alignment - 1) / room_alignment * room_alignment;
}

inline constexpr std::size_t spare_size = in_whole_rooms(MOVENEXT_SPARE_BYTES);
alignas(room_alignment) inline unsigned char spare_bytes[spare_size ? spare_size : 1];
inline std::size_t spare_used = 0;

// Needs interrupts masked.
inline void* cut_from_spare(std::size_t size, const char* purpose) noexcept {
  size = in_whole_rooms(size);
  if (size > spare_size - spare_used) halt("MOVENEXT_SPARE_BYTES is too small for ", purpose);
  spare_used += size;
  return spare_bytes + spare_used - size;
}

} // namespace detail

// The least MOVENEXT_SPARE_BYTES with which the program would have come this far.
inline std::size_t spare_bytes_used() noexcept {
  const interrupt_lock masked;
  return detail::spare_used;
}

} // namespace movenext
