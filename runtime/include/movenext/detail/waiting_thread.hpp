// What the rest of the process learns from a thread that waits for a task.
#pragma once

#include <movenext/port/process.hpp>

#include <atomic>
#include <mutex>

namespace movenext::detail {

// Lives while a thread blocks on a task, or runs an event_loop until one ends. Meanwhile the thread
// serves no other context, and static objects that are being destroyed stay as they are.
class waiting_thread : thread_note {
public:
  explicit waiting_thread(context_id served = context_id::none) noexcept {
    context = served;
    const std::lock_guard<std::mutex> hold(process.locks.notes);
    process.waiting_threads.push_front(*this);
  }
  ~waiting_thread() {
    const std::lock_guard<std::mutex> hold(process.locks.notes);
    unlink();
  }

  static bool neglects(const thread_state* thread, context_id context) noexcept {
    const std::lock_guard<std::mutex> hold(process.locks.notes);
    const intrusive_list<thread_note>& notes = process.waiting_threads;
    for (const thread_note* note = notes.front(); note; note = notes.after(*note))
      if (note->thread == thread) return note->context != context;
    return false;
  }
};

inline std::mutex& backtraces_lock() noexcept { return process.locks.backtraces; }

// Starts the timer thread if a timer is due by `horizon` that no thread may be serving. Returns
// when to call this again. A program whose contexts all keep up never gets that thread.
inline clock::time_point rescue_timers(clock::time_point horizon) noexcept {
  // Acquire: the time publishes the function.
  const clock::time_point due = process.timer_thread_due.load(std::memory_order_acquire);
  if (due == never || due > horizon) return due;
  process.start_timer_thread.load(std::memory_order_relaxed)();
  return process.timer_thread_due.load(std::memory_order_relaxed);
}

MOVENEXT_INLINE bool timer_thread_is_put_off() noexcept {
  return process.timer_thread_due.load(std::memory_order_relaxed) != never;
}

// Whether this thread may be about to depend on the timer of a context that is blocked, or has
// stopped without a word. That timer was started while the process had one thread.
MOVENEXT_INLINE bool timers_lack_thread() noexcept {
  return MOVENEXT_UNLIKELY(timer_thread_is_put_off()) && !is_only_thread();
}

inline clock::time_point rescue_overdue_timers() noexcept {
  if (!timer_thread_is_put_off()) return never;
  return rescue_timers(clock::now());
}

} // namespace movenext::detail
