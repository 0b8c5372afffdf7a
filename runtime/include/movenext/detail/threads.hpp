// Starting a thread that disturbs the process as little as it can.
#pragma once

#include <movenext/port/process.hpp>

#include <atomic>
#include <chrono>
#include <cstdlib>
#include <mutex>
#include <thread>
#include <utility>

namespace movenext::detail {

// The thread takes no signal that is meant for the process, and may run on any of its cores.
template <class Body> std::thread start_thread(Body body) {
  const signal_mask inherited = signal_mask::all().apply();
  const rollback restore([&] { inherited.apply(); });
  return std::thread([body, inherited, serves_exit = this_thread.serves_exit] {
    const scoped_value mask(inherited_signals, &inherited);
    this_thread.serves_exit = serves_exit;
    process.cores.apply();
    body();
  });
}

// The one Service of the process, which is made on first use and never destroyed, so that exit does
// not wait for it. What the destructors of static objects ask for goes to a second one.
template <class Service> MOVENEXT_SHARED Service& background_service(Service* (*make)()) {
  MOVENEXT_STATIC_PER_PROCESS(std::atomic<Service*>, ordinary, {nullptr});
  MOVENEXT_STATIC_PER_PROCESS(std::atomic<Service*>, for_exit, {nullptr});
  std::atomic<Service*>& instance = this_thread.serves_exit ? for_exit : ordinary;
  // Acquire and release: the pointer publishes the service.
  if (Service* known = instance.load(std::memory_order_acquire)) return *known;
  const std::lock_guard<std::mutex> hold(process.locks.creation);
  if (!instance.load(std::memory_order_relaxed)) {
    if (!this_thread.serves_exit) std::atexit(&begin_exit); // Any thread may call `exit`.
    instance.store(make(), std::memory_order_release);
  }
  return *instance.load(std::memory_order_relaxed);
}

// Once static objects are being destroyed, work might use one that is gone, so it starts only while
// a thread is waiting. Of a `background_service`, that thread most likely wants what it has just
// asked for; older work joins in after a second, rather than let the process hang.
MOVENEXT_COLD inline void wait_until_needed(clock::time_point exit_began,
                                            bool is_background) noexcept {
  const std::chrono::seconds patience(is_background && !this_thread.serves_exit ? 1 : 0);
  for (;; sleep_nanoseconds(1'000'000)) {
    if (clock::now() < exit_began + patience) continue;
    const std::lock_guard<std::mutex> hold(process.locks.notes);
    if (!process.waiting_threads.empty()) return;
  }
}

// What a thread of the runtime's calls before each piece of work.
inline void pause_during_exit(bool is_background) noexcept {
  // Relaxed: work that misses the news has started in time.
  const clock::time_point exit_began = process.exit_began.load(std::memory_order_relaxed);
  if (MOVENEXT_UNLIKELY(exit_began != never)) wait_until_needed(exit_began, is_background);
}

} // namespace movenext::detail
