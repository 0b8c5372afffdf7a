// What the rest of the runtime sees of a simulation; see simulation.hpp. Behind this, a program
// that has none compiles none.
#pragma once

#include <movenext/continuation.hpp>
#include <movenext/port/process.hpp>

#include <atomic>
#include <cstdint>
#include <memory>

namespace movenext::detail {

class timer_queue;

// A simulation's note of a wait that has not finished; see `wait_note`.
struct MOVENEXT_SHARED noted_wait {
  virtual void end() noexcept = 0;

protected:
  ~noted_wait() = default;
};

class MOVENEXT_SHARED simulator {
public:
  // Takes work that `pool` would run, or with null a thread of its own.
  virtual void post_for(const scheduler* pool, continuation work) = 0;
  // Runs what it has taken for that pool, and whatever that posts there.
  virtual void finish_work_of(const scheduler& pool) noexcept = 0;
  // Stands for a thread's sleep: lets one thing happen, or throws deadlock_error if nothing can.
  // For a thread that is busy instead, it lets one thing happen if that takes no time.
  virtual void wait_a_step(bool is_idle = true) = 0;

  // Reading the clock counts as work, so that a loop which polls it comes to an end.
  virtual clock::time_point read_clock() noexcept = 0;
  virtual std::shared_ptr<timer_queue> timers() noexcept = 0;

  // Null if there is no memory for it.
  virtual noted_wait* note_wait(continuation cancel) noexcept = 0;

  // For a function with a description: numbers its call, and hears of its frame.
  virtual std::uint64_t note_call() noexcept = 0;
  virtual void note_first_pause(continuation resume, std::uint64_t call) noexcept = 0;

  const scheduler* running_pool = nullptr; // The pool whose work is running.

protected:
  ~simulator() = default;
};

inline namespace process_wide {
// The simulation that this thread is running.
MOVENEXT_PER_THREAD(simulator*, simulating, nullptr);
// Set while there is any simulation. Takes the frame of a function with a description.
MOVENEXT_PER_PROCESS(std::atomic<void (*)(void* frame) noexcept>, note_function_end, {nullptr});
} // namespace process_wide

// A deadline that is polled is negative if it is in virtual time, which no real clock may judge.
constexpr clock::time_point mark_simulated(clock::time_point time) noexcept {
  return time + clock::duration::min();
}
inline bool has_passed(clock::time_point deadline) noexcept {
  if (deadline >= clock::time_point()) return deadline <= clock::now();
  return simulating && deadline <= mark_simulated(simulating->read_clock());
}

// Part of a wait that nothing but the program's own code would end. A simulation cancels those that
// are left at its end, which frees the functions behind them.
class wait_note {
public:
  MOVENEXT_INLINE void begin(continuation cancel) noexcept {
    if (MOVENEXT_UNLIKELY(simulating)) noted_ = simulating->note_wait(cancel);
  }
  // It must be called before the wait goes. Once it returns, `cancel` is not running on another
  // thread, and will not start.
  MOVENEXT_INLINE void end() noexcept {
    if (MOVENEXT_UNLIKELY(noted_)) swap_in(noted_, nullptr)->end();
  }

private:
  noted_wait* noted_ = nullptr;
};

} // namespace movenext::detail
