// Any other processor, for which the firmware defines what cortex_m.hpp does.
#pragma once

#include <cstdint>

namespace movenext::board {

// Returns what `restore_interrupts` needs to undo it.
std::uintptr_t mask_interrupts();
void restore_interrupts(std::uintptr_t before);
// Zero outside a handler, and otherwise a number that no handler which it has interrupted has.
std::uintptr_t active_interrupt();

} // namespace movenext::board

namespace movenext::detail::processor {

using mask_state = std::uintptr_t;
using board::active_interrupt, board::mask_interrupts, board::restore_interrupts;

inline void wait_for_interrupt() noexcept {}
inline void print_and_stop(const char*) noexcept {}
inline void print(const char*) noexcept {}

} // namespace movenext::detail::processor
