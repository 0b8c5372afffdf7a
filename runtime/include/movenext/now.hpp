#pragma once

#include <movenext/port/timers.hpp>

#include <chrono>

namespace movenext {

// The time by the clock that a `delay` would follow here, which in a simulation is virtual. As a
// template it gives way to a function of the user's with this name.
template <class = void> std::chrono::steady_clock::time_point now() noexcept {
  return detail::read_clock();
}

} // namespace movenext
