// Running async code on one thread, in virtual time, and in an order that a seed decides.
#pragma once

#include <movenext/async.hpp>
#include <movenext/backtrace.hpp>
#include <movenext/detail/simulated_world.hpp>
#include <movenext/now.hpp>

#include <cstdint>

namespace movenext {

namespace detail {
// The tool describes the machines of a file that names this, and so a deadlock can name them.
using movenext::async_backtrace; // NOLINT(misc-unused-using-decls)
} // namespace detail

class simulation {
public:
  explicit simulation(std::uint64_t seed = 0) noexcept : seed_(seed) {}

  // Calls `start()`, runs ready work and timers until the task that it returns has finished, and
  // gives the result. Throws deadlock_error if nothing can go on. Either way, the functions that
  // are still paused are abandoned first.
  template <class Start> detail::unwrapped_result_t<Start> run(Start&& start) {
    return detail::simulated_world(seed_, now_).run(start);
  }

  std::uint64_t seed() const noexcept { return seed_; }

private:
  std::uint64_t seed_;
  detail::clock::time_point now_ = detail::simulated_world::first_time; // Of the next run.
};

} // namespace movenext
