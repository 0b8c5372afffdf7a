#pragma once

#include <movenext/scheduler.hpp>

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>

namespace movenext {
struct main_builder;

namespace detail {

class context_timers;
class stop_check;

// What a scheduler asks of its timers. Behind this, a program that has none compiles none.
struct MOVENEXT_SHARED scheduler_timers {
  virtual void run() noexcept = 0;
  // `may_start_thread` is false if the process is about to end.
  virtual void note_stopped(bool may_start_thread) noexcept = 0;
  virtual void expire_own() noexcept = 0;
  virtual void end(bool may_start_thread) noexcept = 0;

protected:
  ~scheduler_timers() = default;
};

} // namespace detail

// A scheduler that serves the timers which are started while it is the context. The runtime keeps
// them in order, so it needs only one alarm. Its destructor must begin with `end_context()`.
class MOVENEXT_SHARED timer_scheduler : public scheduler {
public:
  using time_point = std::chrono::steady_clock::time_point;

  timer_scheduler() = default;
  timer_scheduler(const timer_scheduler&) = delete;
  timer_scheduler& operator=(const timer_scheduler&) = delete;
  ~timer_scheduler() override { end_context(); }

  // By the clock that its timers follow.
  time_point now() const noexcept {
    const std::optional<time_point> simulated = simulated_time();
    return simulated ? *simulated : detail::clock::now();
  }

protected:
  // Finishes the timers that are due, and then calls `set_alarm`. Call it where work is run.
  void run_timers() noexcept {
    if (detail::scheduler_timers* timers = known_timers()) timers->run();
  }

  // Call it when `is_stopped` has become true, so that others do not wait for it.
  void note_stopped() noexcept {
    if (detail::scheduler_timers* timers = known_timers()) timers->note_stopped(!ends_process_);
  }

  // Call it just before `end_context()`. The functions that wait for a timer are then posted, and
  // so are abandoned with the queue, instead of on the timer thread when their time has come.
  void expire_own_timers() noexcept {
    if (detail::scheduler_timers* timers = known_timers()) timers->expire_own();
  }

private:
  friend detail::context_timers;
  friend detail::stop_check;
  friend main_builder;

  // Arranges for `run_timers` to be called at that time, in place of any earlier arrangement. The
  // maximum means never. It is called on any thread, but on one at a time, and must not run them.
  virtual void set_alarm(time_point when) noexcept = 0;

  // Whether it will run no work for now. The timer thread then serves its timers. It is called on
  // any thread.
  virtual bool is_stopped() const noexcept { return false; }

  // The time, if the scheduler has a clock of its own. The answer must never become empty.
  virtual std::optional<time_point> simulated_time() const noexcept { return std::nullopt; }

  timer_scheduler* timekeeper() noexcept override { return this; }
  void end_timers() noexcept final {
    if (detail::scheduler_timers* timers = known_timers()) timers->end(!ends_process_);
  }

  // Acquire: the pointer publishes `timers_`.
  detail::scheduler_timers* known_timers() const noexcept {
    return known_timers_.load(std::memory_order_acquire);
  }

  std::shared_ptr<detail::scheduler_timers> timers_; // Made with the first timer.
  std::atomic<detail::scheduler_timers*> known_timers_{nullptr};
  bool ends_process_ = false;
};

namespace detail {
// The calling thread's context, if that keeps time.
inline timer_scheduler* current_timekeeper() noexcept {
  scheduler* const context = scheduler::current();
  return context ? scheduler_access::timekeeper(*context) : nullptr;
}
} // namespace detail

} // namespace movenext
