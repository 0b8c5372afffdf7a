#pragma once

#include <chrono>

namespace movenext::detail {

// The time `wait` after `start`, rounded up. Whatever the clock cannot hold means the maximum. A
// wait in whole numbers takes no floating point, which a small processor lacks.
template <class Time, class Rep, class Period>
Time time_after(Time start, std::chrono::duration<Rep, Period> wait) noexcept {
  using duration = typename Time::duration;
  constexpr double longest = std::chrono::duration<double, Period>(duration::max()).count() / 2;
  if (wait <= wait.zero()) return start;
  if (wait == wait.max()) return Time::max();
  if constexpr (longest < static_cast<double>(std::chrono::duration_values<Rep>::max()))
    if (constexpr auto limit = static_cast<Rep>(longest); !(wait.count() < limit))
      return Time::max();
  const duration rounded = std::chrono::ceil<duration>(wait);
  return start < Time::max() - rounded ? start + rounded : Time::max();
}

} // namespace movenext::detail
