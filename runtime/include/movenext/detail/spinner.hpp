#pragma once

#include <movenext/port/process.hpp>

#include <chrono>

namespace movenext::detail {

// Waits for a moment before a thread goes to sleep, for as long as that pays. It never yields: on a
// busy core, that gives away a whole time slice, whereas a sleeper gets the core back when it is
// woken. But spinning may keep the very thread that it waits for off the core, so each failure
// doubles the number of waits that do without.
class spinner {
public:
  static constexpr std::chrono::microseconds patience{30}; // About what a sleep and a wake take.

  // Returns whether `is_over()` became true.
  template <class IsOver> bool wait_until(IsOver is_over) noexcept {
    if (rests_ > 0) {
      --rests_;
      return false;
    }
    const clock::time_point start = clock::now();
    clock::duration taken{};
    bool succeeded = false;
    for (unsigned round = 1; !succeeded && taken < patience; ++round) {
      for (unsigned pauses = 0; pauses < round && pauses < longest_pause; ++pauses)
        relax_processor();
      succeeded = is_over();
      taken = clock::now() - start;
    }
    if (taken > time_slice) {
      rests_ = rest_when_crowded;
    } else if (!succeeded) {
      rests_ = penalty_;
      penalty_ = penalty_ < longest_rest / 2 ? 2 * penalty_ + 1 : longest_rest;
    } else if (penalty_ > 0) {
      --penalty_;
    }
    return succeeded;
  }

private:
  // A spin that takes longer has lost its core to another thread.
  static constexpr std::chrono::microseconds time_slice{500};
  static constexpr unsigned longest_pause = 16, longest_rest = 255, rest_when_crowded = 4096;

  unsigned rests_ = 0, penalty_ = 0;
};

} // namespace movenext::detail
