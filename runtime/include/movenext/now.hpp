#pragma once

#include <movenext/detail/simulator.hpp>
#include <movenext/timer_scheduler.hpp>

#include <chrono>

namespace movenext {

// The time by the clock that a `delay` would follow here, which in a simulation is virtual. As a
// template it gives way to a function of the user's with this name.
template <class = void> std::chrono::steady_clock::time_point now() noexcept {
  if (const timer_scheduler* keeper = detail::current_timekeeper()) return keeper->now();
  return detail::simulating ? detail::simulating->read_clock() : detail::clock::now();
}

} // namespace movenext
