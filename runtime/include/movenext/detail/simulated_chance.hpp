#pragma once

#include <cstddef>
#include <cstdint>

namespace movenext::detail {

// SplitMix64 (Steele, Lea and Flood, 2014). The standard's distributions differ between libraries,
// and a seed has to mean the same everywhere.
class simulated_chance {
public:
  explicit simulated_chance(std::uint64_t seed) noexcept : state_(seed) {}

  // One of `count` choices, of which there must be at least one.
  std::size_t pick(std::size_t count) noexcept {
    if (count == 1) return 0;
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return static_cast<std::size_t>((mixed ^ mixed >> 31) % count);
  }

private:
  std::uint64_t state_;
};

} // namespace movenext::detail
