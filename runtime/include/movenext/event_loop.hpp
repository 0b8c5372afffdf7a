#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/event_loop.hpp>
#else
#include <movenext/detail/invoke.hpp>
#include <movenext/detail/link.hpp>
#include <movenext/detail/owned.hpp>
#include <movenext/detail/ring.hpp>
#include <movenext/detail/simulator.hpp>
#include <movenext/detail/spinner.hpp>
#include <movenext/detail/waiting_thread.hpp>
#include <movenext/timer_scheduler.hpp>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <new>
#include <optional>
#include <stdexcept>
#include <utility>

namespace movenext {

// A single-threaded context. Work runs in the order it was posted, on the thread that is in `run`,
// which also serves the timers that are started there.
class MOVENEXT_SHARED event_loop : public timer_scheduler {
public:
  event_loop() {
    local_.grow();
    remote_.grow();
  }

  // Functions that wait to resume here are abandoned: those in the queue now, and any other when it
  // is woken.
  ~event_loop() override {
    end_context();
    while (continuation work = take_leftover()) {
      const detail::abandonment_batch batch;
      for (; work; work = take_leftover()) abandon_work(work);
    }
  }

  void post(continuation work) override {
    if (detail::this_thread.pumping == this && !has_news()) return local_.push(work);
    // All under the lock, because the work may lead the loop's thread to destroy the loop.
    const std::lock_guard<std::mutex> hold(door_->lock);
    remote_.push(work);
    announce();
  }

  // Calls `start()` with this loop as the context, runs queued work until the task that it returns
  // has finished, and gives the result. Work still queued then waits for the next `run`.
  template <class Start> detail::unwrapped_result_t<Start> run(Start&& start) {
    const session running(*this);
    auto started = detail::invoke_as_task(start);
    if (!detail::task_access::has_finished(started)) {
      detail::shared_state_base& state = *detail::task_access::local(started).state();
      detail::simulating ? pump_in_simulation(state) : pump_until_finished(state);
    }
    return std::move(started).get();
  }

private:
  static constexpr std::size_t longest_round = 64; // Pieces of work between looks at the clock.
  // How late Linux ends a timed sleep.
  static constexpr std::chrono::microseconds timer_slack{50};

  // Where other threads come in. It is on the heap, since the child of a `fork` reuses the stacks
  // of the threads that it lacks.
  struct door final : detail::threaded_service {
    door() noexcept : threaded_service(detail::lock_level::work_queue) { join_forks(); }
    ~door() { leave_forks(); }

    void before_fork() noexcept override { lock.lock(); }
    void after_fork(bool is_child) noexcept override {
      if (is_child) ::new (&arrived) std::condition_variable; // It may count a waiter that is gone.
      lock.unlock();
    }

    std::mutex lock;
    std::condition_variable arrived;
  };

  // One call of `run`. Such calls may nest, on one thread.
  class session {
  public:
    explicit session(event_loop& loop)
        : loop_(loop), context_(loop, forbid_blocking), waiting_(detail::this_thread.context) {
      const std::lock_guard<std::mutex> hold(loop.door_->lock);
      if (!loop.is_stopped() && loop.runner_ != &detail::this_thread)
        detail::fail<std::logic_error>("the event_loop is already running on another thread");
      loop.sessions_.fetch_add(1, std::memory_order_relaxed);
      loop.runner_ = &detail::this_thread;
    }
    session(const session&) = delete;
    session& operator=(const session&) = delete;
    ~session() {
      {
        const std::lock_guard<std::mutex> hold(loop_.door_->lock);
        if (loop_.sessions_.fetch_sub(1, std::memory_order_relaxed) > 1) return;
      }
      loop_.note_stopped();
    }

  private:
    event_loop& loop_;
    scheduler_scope context_;
    detail::waiting_thread waiting_;
    detail::scoped_value<scheduler*> pumping_{detail::this_thread.pumping, &loop_};
    detail::scoped_value<void (*)(continuation)> hand_off_{detail::this_thread.hand_off, nullptr};
    detail::hidden_exceptions hidden_;
  };

  // Relaxed, as are the next three: each only says when to take a lock, which orders the rest.
  bool is_stopped() const noexcept override {
    return sessions_.load(std::memory_order_relaxed) == 0;
  }
  bool has_news() const noexcept { return has_news_.load(std::memory_order_relaxed); }
  time_point alarm() const noexcept { return alarm_.load(std::memory_order_relaxed); }

  void set_alarm(time_point when) noexcept override {
    if (alarm_.exchange(when, std::memory_order_relaxed) <= when) return;
    if (detail::this_thread.pumping == this) return;
    const std::lock_guard<std::mutex> hold(door_->lock);
    announce();
  }

  // Inside a simulation, the time and the timers are the simulation's.
  timer_scheduler* timekeeper() noexcept override { return detail::simulating ? nullptr : this; }
  std::optional<time_point> simulated_time() const noexcept override {
    if (!detail::simulating) return std::nullopt;
    return detail::simulating->read_clock();
  }

  // Needs the lock.
  void announce() noexcept {
    has_news_.store(true, std::memory_order_relaxed);
    door_->arrived.notify_one();
  }

  continuation take_leftover() noexcept {
    const std::lock_guard<std::mutex> hold(door_->lock);
    if (local_.empty()) local_.swap(remote_);
    return local_.empty() ? continuation() : local_.pop();
  }

  // Takes its turn in the queue, behind the work that came before the task ended.
  struct end_of_run : detail::link {
    static void note(void* address) {
      auto& self = static_cast<end_of_run&>(from_argument(address));
      // There was no memory to queue it, but `run` cannot return without it.
      if (detail::take_abandonment_reason())
        return detail::post_or_abandon(self.context, self.resume);
      self.finished = true;
    }

    bool finished;
  };

  void pump_until_finished(detail::shared_state_base& state) noexcept {
    end_of_run node{{{{}, detail::this_thread.context}, &detail::no_waiter}, false};
    node.resume = node.calling(&end_of_run::note);
    if (!state.try_wait(node)) return;
    const detail::resumption_scope scope;
    for (std::size_t round = 0;; --round) {
      if (MOVENEXT_UNLIKELY(detail::this_thread.resumptions.waiting.first)) detail::run_deferred();
      if (node.finished) return;
      if (round == 0 || local_.empty()) round = begin_round();
      local_.pop()();
    }
  }

  // The simulation goes on between pieces of work, as other threads would.
  void pump_in_simulation(const detail::shared_state_base& state) {
    const detail::resumption_scope scope;
    for (detail::run_deferred(); !state.is_finished(); detail::run_deferred()) {
      const continuation work = take_leftover();
      if (work) work();
      if (!state.is_finished()) detail::simulating->wait_a_step(/*is_idle=*/!work);
    }
  }

  // Waits for work, and returns how much of it to run before the next look at the clock.
  std::size_t begin_round() noexcept {
    for (;;) {
      const time_point next_look = look_at_clock();
      if (!local_.empty()) return local_.size() < longest_round ? local_.size() : longest_round;
      wait_for_news(next_look);
    }
  }

  // Returns when to look again. Timers take their turn in the queue, so that a result that has
  // arrived beats its timeout.
  time_point look_at_clock() noexcept {
    if (timers_are_queued_) return time_point::min();
    const time_point own = alarm();
    if (own == detail::never) return detail::rescue_overdue_timers();
    const time_point time = detail::clock::now();
    if (own <= time) {
      queue_timers();
      return time_point::min();
    }
    const time_point others = detail::rescue_timers(time);
    return own < others ? own : others;
  }

  void queue_timers() noexcept {
    const auto serve = [](void* address) {
      if (detail::take_abandonment_reason()) return; // The loop may be gone.
      auto& self = *static_cast<event_loop*>(address);
      self.timers_are_queued_ = false;
      self.run_timers();
    };
    timers_are_queued_ = true;
    MOVENEXT_TRY { event_loop::post({serve, this}); }
    MOVENEXT_CATCH_ALL { serve(this); }
  }

  // May return early.
  void wait_for_news(time_point until) noexcept {
    const auto is_far = [&](auto time) {
      return until == detail::never || detail::clock::now() + time < until;
    };
    if (!detail::is_only_thread() && !has_news() && is_far(timer_slack + detail::spinner::patience))
      spinner_.wait_until([this] { return has_news(); });
    std::unique_lock<std::mutex> hold(door_->lock);
    if (until == detail::never)
      door_->arrived.wait(hold, [this] { return has_news(); });
    else if (!has_news() && is_far(timer_slack))
      door_->arrived.wait_until(hold, until - timer_slack);
    local_.swap(remote_);
    has_news_.store(false, std::memory_order_relaxed);
  }

  // The running thread's own queue, which needs no lock. All of it is older than `remote_`.
  detail::ring<continuation> local_;
  detail::spinner spinner_;
  bool timers_are_queued_ = false;
  std::atomic<bool> has_news_{false}; // There is work in `remote_`, or the alarm is sooner.
  std::atomic<time_point> alarm_{detail::never};

  const detail::owned<door> door_{new door};
  detail::ring<continuation> remote_;
  const detail::thread_state* runner_ = nullptr;
  std::atomic<unsigned> sessions_{0};
};

} // namespace movenext
#endif
