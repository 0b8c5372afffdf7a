// What a debugger learns from the functions that a machine's base class declares. None is defined
// or called. The scripts in utils/gdb read their parameter types, which outlast optimisation:
//
//   void state(note<file_key(__FILE__), 8, 10>);  the lines of its awaits, by state
//   void self(note<>);                            this field points to a member's object
//   void item(note<7, 12>);                       this field is a variable from line 7 to 12
//   void item_1(note<7, 12, 4>);                  the same, and its name has only four characters
//
// A note may have `movenext_` before the name of its field.
#pragma once

#include <cstdint>

namespace movenext::gen {

template <int... Numbers> struct note;

// The FNV-1a hash of a file's name without its folders, in 31 bits.
constexpr int file_key(const char* path) noexcept {
  constexpr std::uint32_t basis = 2166136261, prime = 16777619;
  std::uint32_t hash = basis;
  for (; *path; ++path)
    hash = *path == '/' ? basis : (hash ^ static_cast<unsigned char>(*path)) * prime;
  return static_cast<int>(hash >> 1);
}

} // namespace movenext::gen
