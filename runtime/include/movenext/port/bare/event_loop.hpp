#pragma once

#include <movenext/detail/invoke.hpp>
#include <movenext/port/bare/loop.hpp>

#include <utility>

namespace movenext {

// Runs work in the order it was posted, serves the timers, and sleeps when it has nothing to do.
// All objects of this class are the same loop.
class event_loop {
public:
  event_loop() noexcept { detail::loop::open(); }
  event_loop(const event_loop&) = delete;
  event_loop& operator=(const event_loop&) = delete;

  // Arranges for `work` to be called once. May be called from an interrupt.
  void post(continuation work) noexcept { detail::loop::post(work); }

  // Calls `start()`, runs until the task that it returns has finished, and gives the result.
  template <class Start> detail::unwrapped_result_t<Start> run(Start&& start) {
    detail::loop::session running;
    auto started = detail::invoke_as_task(start);
    while (!detail::task_access::has_finished(started)) running.run_or_sleep();
    return std::move(detail::task_access::finished(started)).take();
  }

  [[noreturn]] void run() noexcept {
    for (detail::loop::session running;;) running.run_or_sleep();
  }

  // Runs what is ready, and never sleeps. Returns whether there was anything.
  bool poll() noexcept {
    detail::loop::session running;
    const bool has_run = running.run_ready();
    return has_run && (running.run_ready(), true); // With those that the timers have just woken.
  }
};

} // namespace movenext
