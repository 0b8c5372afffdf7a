// The thread that serves the timers of code with no context that keeps time, and stands in for a
// context that has fallen behind.
#pragma once

#include <movenext/detail/spinner.hpp>
#include <movenext/detail/threads.hpp>
#include <movenext/detail/timer_queue.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <new>
#include <thread>

namespace movenext::detail {

class MOVENEXT_SHARED timer_thread final : public timer_queue, threaded_service {
public:
  // Its thread may not have started.
  static timer_thread& instance() {
    return background_service<timer_thread>([] { return new timer_thread; });
  }

  // Owns nothing, since the queue is never destroyed.
  std::shared_ptr<timer_queue> share() noexcept { return {std::shared_ptr<void>(), this}; }

  void start() {
    // Relaxed: the lock publishes everything else.
    if (is_started_.load(std::memory_order_relaxed)) return;
    const std::lock_guard<std::mutex> hold(lock_);
    if (is_started_.load(std::memory_order_relaxed)) return;
    const auto body = [](void* self) { static_cast<timer_thread*>(self)->serve(); };
    start_thread(continuation(body, this)).detach();
    is_started_.store(true, std::memory_order_relaxed);
    if (!serves_exit_) process.timer_thread_due.store(never, std::memory_order_relaxed);
  }

  // After a failure, `rescue_timers` tries again.
  void try_start() noexcept {
    MOVENEXT_TRY { start(); }
    MOVENEXT_CATCH_ALL {} // NOLINT(bugprone-empty-catch)
  }

private:
  timer_thread() noexcept : threaded_service(lock_level::timer_thread) {
    static timer_thread* ordinary = nullptr;
    if (!serves_exit_) {
      ordinary = this;
      process.start_timer_thread.store([]() noexcept { ordinary->try_start(); },
                                       std::memory_order_relaxed);
    }
    join_forks();
  }

  void on_new_first_deadline() noexcept override {
    const clock::time_point first = heap_.first_deadline();
    has_news_.store(true, std::memory_order_relaxed);
    if (!is_started_.load(std::memory_order_relaxed) && !serves_exit_) {
      process.timer_thread_due.store(first, std::memory_order_release); // See `rescue_timers`.
    } else if (first < asleep_until_) {
      asleep_until_ = first;
      changed_.notify_one();
    }
  }

  [[noreturn]] void serve() noexcept {
    this_thread.serves_exit = serves_exit_;
    ask_for_punctual_sleep();
    std::unique_lock<std::mutex> hold(lock_);
    for (spinner waiting;;) {
      expiring_on_ = &this_thread;
      const bool has_expired = expire_until(clock::now(), hold, context_id::none, true);
      expiring_on_ = nullptr;
      const clock::time_point next = heap_.first_deadline();
      // The function that a timer resumes often arms the next one.
      if (next == never && has_expired) {
        has_news_.store(false, std::memory_order_relaxed);
        hold.unlock();
        waiting.wait_until([this] { return has_news_.load(std::memory_order_relaxed); });
        hold.lock();
        continue;
      }
      asleep_until_ = next;
      if (next == never)
        changed_.wait(hold);
      else if (next > clock::now())
        changed_.wait_until(hold, next);
      asleep_until_ = clock::time_point::min();
    }
  }

  // An expiry takes locks that the child would find held. But a callback may be waiting for the
  // very thread that forks, so the wait for it has a limit.
  void before_fork() noexcept override {
    lock_.lock();
    for (int round = 0; round < 100 && expiring_on_ && expiring_on_ != &this_thread; ++round) {
      lock_.unlock();
      sleep_nanoseconds(1'000'000);
      lock_.lock();
    }
  }

  // The child keeps the timers, and starts a thread for them once it needs one.
  void after_fork(bool is_child) noexcept override {
    if (is_child && expiring_on_ != &this_thread) {
      ::new (&changed_) std::condition_variable; // The old one counts a waiter that is gone.
      expiring_on_ = nullptr;
      asleep_until_ = clock::time_point::min();
      is_started_.store(false, std::memory_order_relaxed);
      on_new_first_deadline();
    }
    lock_.unlock();
  }

  const bool serves_exit_ = this_thread.serves_exit;
  std::atomic<bool> is_started_{false};
  std::atomic<bool> has_news_{false}; // Relaxed: it only says when to take the lock.
  std::condition_variable changed_;
  clock::time_point asleep_until_ = clock::time_point::min(); // The minimum while awake.
  const thread_state* expiring_on_ = nullptr;
};

} // namespace movenext::detail
