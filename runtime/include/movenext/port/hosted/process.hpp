// What the runtime keeps for the whole process, and how that lives through `fork` and `exit`.
#pragma once

#include <movenext/detail/call_virtual.hpp>
#include <movenext/detail/intrusive_list.hpp>
#include <movenext/detail/thread_state.hpp>
#include <movenext/port/system.hpp>

#include <atomic>
#include <chrono>
#include <initializer_list>
#include <mutex>

namespace movenext::detail {

using clock = std::chrono::steady_clock;
inline constexpr clock::time_point never = clock::time_point::max();

// The order in which the locks of services nest.
enum class lock_level : unsigned char { context_timers, timer_thread, work_queue };

// Something that other threads use, which the child of a `fork` does not inherit.
struct MOVENEXT_SHARED threaded_service : list_node {
  explicit threaded_service(lock_level of) noexcept : level(of) {}

  // Takes the service's locks, which `after_fork` lets go.
  virtual void before_fork() noexcept = 0;
  virtual void after_fork(bool is_child) noexcept = 0;

  const lock_level level;

protected:
  ~threaded_service() = default;

  // Call these while the service is whole.
  void join_forks() noexcept;
  void leave_forks() noexcept;
};

// Something that a thread is doing for a context, noted where other threads can see it.
struct thread_note : list_node {
  const thread_state* thread = &this_thread;
  context_id context = context_id::none;
};

// It is constant-initialised, and has nothing to destroy.
struct process_state {
  // Every lock that no object owns, in the order in which they nest. `fork` holds them all, so that
  // its child finds nothing half changed.
  struct {
    std::mutex creation, services, backtraces, notes, contexts, handlers, frames;
  } locks;

  intrusive_list<threaded_service> services;
  intrusive_list<thread_note> waiting_threads; // Newest first; see waiting_thread.hpp.
  intrusive_list<thread_note> abandoning_threads;

  // When static objects began to be destroyed.
  std::atomic<clock::time_point> exit_began{never};

  // While the timer thread has not been needed: when it will be, and how to start it.
  std::atomic<clock::time_point> timer_thread_due{never};
  std::atomic<void (*)() noexcept> start_timer_thread{nullptr};

  void (*forget_visitors)() noexcept = nullptr; // Set with the first context.

  affinity cores; // As they were before the program could pin any thread.
};

inline namespace process_wide {
MOVENEXT_PER_PROCESS(process_state, process, {});
// On a thread of the runtime's: the mask of the thread that started it.
MOVENEXT_PER_THREAD(const signal_mask*, inherited_signals, nullptr);
} // namespace process_wide

inline void threaded_service::join_forks() noexcept {
  const std::lock_guard<std::mutex> hold(process.locks.services);
  process.services.push_back(*this);
}

inline void threaded_service::leave_forks() noexcept {
  const std::lock_guard<std::mutex> hold(process.locks.services);
  if (is_linked()) unlink();
}

MOVENEXT_COLD inline void before_fork() noexcept {
  auto& locks = process.locks;
  locks.creation.lock();
  locks.services.lock();
  for (const lock_level level :
       {lock_level::context_timers, lock_level::timer_thread, lock_level::work_queue})
    for (auto* next = process.services.front(); next; next = process.services.after(*next))
      if (next->level == level) call_virtual(*next, &threaded_service::before_fork);
  for (std::mutex* lock :
       {&locks.backtraces, &locks.notes, &locks.contexts, &locks.handlers, &locks.frames})
    lock->lock();
}

inline void forget_other_threads(intrusive_list<thread_note>& notes) noexcept {
  for (thread_note* next = notes.front(); next;) {
    thread_note& note = *swap_in(next, notes.after(*next));
    if (note.thread != &this_thread) note.unlink();
  }
}

MOVENEXT_COLD inline void after_fork(bool is_child) noexcept {
  if (is_child) {
    forget_other_threads(process.waiting_threads);
    forget_other_threads(process.abandoning_threads);
    if (process.forget_visitors) process.forget_visitors();
    if (inherited_signals) inherited_signals->apply(); // A mask outlives even `exec`.
  }
  auto& locks = process.locks;
  for (std::mutex* lock :
       {&locks.frames, &locks.handlers, &locks.contexts, &locks.notes, &locks.backtraces})
    lock->unlock();
  for (auto* next = process.services.front(); next;) // It may unlink itself.
    call_virtual(*swap_in(next, process.services.after(*next)), &threaded_service::after_fork,
                 is_child);
  locks.services.unlock();
  locks.creation.unlock();
}

inline void begin_exit() noexcept {
  this_thread.serves_exit = true;
  clock::time_point before = never;
  process.exit_began.compare_exchange_strong(before, clock::now());
}

// `exit` destroys the calling thread's own objects before any static one, whereas a function given
// to `atexit` comes after those that were built later. Nothing else destroys the main thread's.
inline void watch_for_exit() noexcept {
  static thread_local const struct watcher {
    ~watcher() { begin_exit(); }
  } instance;
}

// The same for any other thread, in a scope that it leaves before it ends.
class exit_watch {
public:
  exit_watch() noexcept {
    static thread_local const struct watcher {
      ~watcher() {
        if (is_armed()) begin_exit();
      }
    } instance;
    is_armed() = true;
  }
  exit_watch(const exit_watch&) = delete;
  exit_watch& operator=(const exit_watch&) = delete;
  ~exit_watch() { is_armed() = false; }

private:
  static bool& is_armed() noexcept {
    MOVENEXT_STATIC_PER_THREAD(bool, armed, false);
    return armed;
  }
};

template <class = void> bool join_process() noexcept {
  process.cores.capture();
  if (is_only_thread()) process_barrier::enable(); // While that is quick.
  call_around_fork(&before_fork, [] { after_fork(false); }, [] { after_fork(true); });
  if (is_surely_main_thread()) watch_for_exit();
  return true;
}

inline namespace process_wide {
MOVENEXT_SHARED inline const bool has_joined_process = join_process();
}

} // namespace movenext::detail
