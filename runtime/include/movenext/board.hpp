// What firmware and the runtime give each other on bare metal; see docs/firmware.md.
#pragma once

#include <movenext/port/config.hpp>

#if !defined(MOVENEXT_BARE_METAL)
#error "board.hpp is for bare metal: on a host, define MOVENEXT_NO_HEAP or MOVENEXT_BARE_METAL"
#endif

#include <movenext/port/bare/interrupts.hpp>

#include <chrono>

// The firmware defines these.
namespace movenext::board {

// The time since any fixed moment. It never goes back, and may be asked for with interrupts masked.
// Only a program with timers needs it. On a host the default is the steady clock.
MOVENEXT_OPTIONAL_ON_HOST std::chrono::nanoseconds now();

// Called with interrupts masked when the loop is idle. It returns once one is pending, or when
// `now()` reaches `until`, which is the maximum if no timer is set. It may return early. The
// default waits for an interrupt, which suits a clock that ticks.
MOVENEXT_OPTIONAL void sleep(std::chrono::nanoseconds until);

// Hears of a mistake that the program cannot go on from. If it returns, the processor traps.
MOVENEXT_OPTIONAL void halt(const char* message);

// Hears of a failed task that was dropped before anyone had taken its result.
MOVENEXT_OPTIONAL void warn(const char* message);

} // namespace movenext::board
