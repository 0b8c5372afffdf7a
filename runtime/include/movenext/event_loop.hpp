#pragma once

#include <movenext/detail/invoke.hpp>
#include <movenext/detail/link.hpp>
#include <movenext/detail/ring.hpp>
#include <movenext/detail/stand_in.hpp>
#include <movenext/detail/timer_queue.hpp>
#include <movenext/scheduler.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stdexcept>
#include <thread>
#include <utility>

namespace movenext {

// A single-threaded context. Work runs in the order it was posted, on the thread that is in `run`.
class MOVENEXT_SHARED event_loop : public scheduler {
public:
  event_loop() {
    local_.grow();
    remote_.grow();
    stand_in_ = &detail::stand_in::acquire(*this);
  }
  event_loop(const event_loop&) = delete;
  event_loop& operator=(const event_loop&) = delete;

  // Functions that are still waiting to resume here never do.
  ~event_loop() override {
    stand_in_->retire();
    const std::lock_guard<std::mutex> hold(lock_);
    while (!local_.empty()) detail::stand_in::park(local_.pop());
    while (!remote_.empty()) detail::stand_in::park(remote_.pop());
  }

  void post(continuation work) override {
    if (detail::this_thread.pumping == this && !has_remote()) return local_.push(work);
    // All under the lock, because the work may lead the loop's thread to destroy the loop.
    const std::lock_guard<std::mutex> hold(lock_);
    remote_.push(work);
    has_remote_.store(true, std::memory_order_relaxed);
    arrived_.notify_one();
  }

  // Calls `start()` with this loop as the context, runs queued work until the task that it returns
  // has finished, and gives the result. Work still queued then waits for the next `run`.
  template <class Start> detail::unwrapped_result_t<Start> run(Start&& start) {
    const session running(*this);
    auto started = detail::invoke_as_task(start);
    if (!started.is_completed()) pump_until_finished(*detail::task_access::local(started).state());
    return std::move(started).get();
  }

private:
  static constexpr unsigned spin_rounds = 64; // Before an idle loop goes to sleep.
  // How late Linux ends a timed sleep.
  static constexpr std::chrono::microseconds timer_slack{50};

  // One call of `run`. Such calls may nest, on one thread.
  class session {
  public:
    explicit session(event_loop& loop) : loop_(loop), context_(loop) {
      const std::lock_guard<std::mutex> hold(loop.lock_);
      if (loop.sessions_ > 0 && loop.runner_ != std::this_thread::get_id())
        detail::fail<std::logic_error>("the event_loop is already running on another thread");
      ++loop.sessions_;
      loop.runner_ = std::this_thread::get_id();
      detail::this_thread.pumping = &loop; // Until `context_` ends.
    }
    session(const session&) = delete;
    session& operator=(const session&) = delete;
    ~session() {
      const std::lock_guard<std::mutex> hold(loop_.lock_);
      --loop_.sessions_;
    }

  private:
    event_loop& loop_;
    scheduler_scope context_;
  };

  scheduler* counterpart() noexcept override { return stand_in_; }

  // Relaxed: the flag only says when to take the lock.
  bool has_remote() const noexcept { return has_remote_.load(std::memory_order_relaxed); }

  void pump_until_finished(detail::shared_state_base& state) noexcept {
    struct end_of_run : detail::link {
      static void note(void* self) {
        static_cast<end_of_run&>(from_argument(self)).finished = true;
      }
      bool finished;
    } node{{{{}, {stand_in_}}, &detail::no_waiter}, false};
    node.resume = node.calling(&end_of_run::note);
    if (!state.try_wait(node)) return;
    for (;;) {
      detail::run_deferred(); // There are some only if `run` was itself called from a resumption.
      if (node.finished) return;
      if (local_.empty()) take_remote();
      local_.pop()();
    }
  }

  void spin() const noexcept {
    for (unsigned round = 0; round < spin_rounds && !has_remote(); ++round)
      std::this_thread::yield();
  }

  void take_remote() noexcept {
    const detail::clock::time_point expected = detail::take_expected_delay();
    spin();
    std::unique_lock<std::mutex> hold(lock_);
    if (remote_.empty() && expected > detail::clock::now() + timer_slack &&
        !arrived_.wait_until(hold, expected - timer_slack, [this] { return !remote_.empty(); })) {
      hold.unlock();
      spin();
      hold.lock();
    }
    arrived_.wait(hold, [this] { return !remote_.empty(); });
    local_.swap(remote_);
    has_remote_.store(false, std::memory_order_relaxed);
  }

  // The running thread's own queue, which needs no lock. All of it is older than `remote_`.
  detail::ring<continuation> local_;
  detail::stand_in* stand_in_ = nullptr;
  std::atomic<bool> has_remote_{false};

  std::mutex lock_;
  std::condition_variable arrived_;
  detail::ring<continuation> remote_;
  std::thread::id runner_;
  unsigned sessions_ = 0;
};

} // namespace movenext
