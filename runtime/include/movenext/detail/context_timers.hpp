// The timers of one context. Its scheduler serves them, but others may wait for them too, and it
// may stop, block or go. So the first has a backstop with the timer thread, which takes over when
// that is overdue. The thread itself starts only once there is someone else who could be waiting.
#pragma once

#include <movenext/detail/simulator.hpp>
#include <movenext/detail/timer_thread.hpp>
#include <movenext/detail/waiting_thread.hpp>
#include <movenext/timer_scheduler.hpp>

#include <chrono>
#include <memory>
#include <mutex>
#include <utility>

namespace movenext::detail {

class MOVENEXT_SHARED context_timers final : public timer_queue,
                                             public scheduler_timers,
                                             public std::enable_shared_from_this<context_timers>,
                                             threaded_service {
public:
  // Needs `owner` to be the calling thread's context.
  context_timers(timer_scheduler& owner, timer_thread& thread) noexcept
      : threaded_service(lock_level::context_timers), owner_(&owner),
        is_simulated_(owner.simulated_time().has_value()), thread_(thread), backstop_(*this) {
    join_forks();
  }
  ~context_timers() { leave_forks(); }

  // The queue for a timer that starts here and now.
  template <class Self = context_timers> static std::shared_ptr<timer_queue> current() {
    timer_scheduler* const owner = current_timekeeper();
    if (!owner) {
      if (simulating) return simulating->timers();
      timer_thread& thread = timer_thread::instance();
      thread.start();
      return thread.share();
    }
    if (!owner->known_timers()) make_for<Self>(*owner);
    return {owner->timers_, static_cast<context_timers*>(owner->timers_.get())};
  }

  clock::time_point polled_form(clock::time_point deadline) const noexcept override {
    return is_simulated_ ? never : deadline;
  }

  void run() noexcept override {
    const std::shared_ptr<context_timers> alive = shared_from_this(); // The owner may go meanwhile.
    const scoped_value context(this_thread.context, context_);
    const clock::time_point time = now();
    std::unique_lock<std::mutex> hold(lock_);
    expire_until(time, hold, context_id::none, false);
    on_new_first_deadline();
  }

  void note_stopped(bool may_start_thread) noexcept override {
    const std::lock_guard<std::mutex> hold(lock_);
    place_backstop();
    if (!may_start_thread || !backed_) return;
    for (heap_node* next = heap_.first(); next; next = heap_.after(*next))
      if (next->deadline != never && !static_cast<timer*>(next)->matters_only_to(context_))
        return thread_.try_start();
  }

  void expire_own() noexcept override {
    std::unique_lock<std::mutex> hold(lock_);
    constexpr clock::time_point at_once = clock::time_point::min();
    timer_heap reordered;
    while (heap_node* next = heap_.first()) {
      heap_.remove(*next);
      if (static_cast<timer*>(next)->matters_only_to(context_)) next->deadline = at_once;
      reordered.add(*next);
    }
    heap_ = reordered;
    expire_until(at_once, hold, context_id::none, false);
  }

  void end(bool may_start_thread) noexcept override {
    const std::lock_guard<std::mutex> hold(lock_);
    if (!swap_in(owner_, nullptr)) return;
    place_backstop();
    if (may_start_thread && backed_) thread_.try_start();
  }

private:
  // How late a running context may be, before others stop waiting for it.
  static constexpr std::chrono::milliseconds grace{20};

  struct backstop final : timer {
    explicit backstop(context_timers& of) noexcept : timer(of.thread_.share()), timers(of) {}
    void on_expiry(context_id) noexcept override { timers.stand_in(); }

    context_timers& timers;
  };

  template <class Self> MOVENEXT_COLD static void make_for(timer_scheduler& owner) {
    auto made = std::make_shared<Self>(owner, timer_thread::instance());
    const std::lock_guard<std::mutex> hold(process.locks.contexts);
    if (owner.known_timers()) return;
    owner.timers_ = std::move(made);
    owner.known_timers_.store(owner.timers_.get(), std::memory_order_release);
  }

  void before_fork() noexcept override { lock_.lock(); }
  void after_fork(bool) noexcept override { lock_.unlock(); }

  // Only the context itself asks.
  clock::time_point now() const noexcept override {
    return is_simulated_ ? owner_->now() : clock::now();
  }

  void on_new_first_deadline() noexcept override {
    if (this_thread.context == context_) home_thread_ = &this_thread;
    if (owner_) owner_->set_alarm(heap_.first_deadline());
    place_backstop();
  }

  bool is_running() const noexcept { return owner_ && !owner_->is_stopped(); }

  // Needs the lock. Simulated time stands still until its context is gone, and then all of it
  // passes.
  void place_backstop() noexcept {
    if (backed_ && !backstop_.disarm()) return; // It is expiring, and comes here afterwards.
    const clock::time_point first = heap_.first_deadline();
    if (first == never || (is_simulated_ && owner_)) return backed_.reset();
    if (!backed_) backed_ = shared_from_this();
    backstop_.arm(is_simulated_ ? clock::now() : is_running() ? first + grace : first);
    if (!is_only_thread() || this_thread.serves_exit) thread_.try_start();
  }

  void stand_in() noexcept {
    std::unique_lock<std::mutex> hold(lock_);
    // Until the end, `backed_` tells other threads to leave the backstop alone.
    const std::shared_ptr<context_timers> alive = backed_;
    const clock::time_point time = clock::now();
    if (is_running() && !waiting_thread::neglects(home_thread_, context_))
      expire_until(time - grace, hold, context_, true);
    else
      expire_until(is_simulated_ ? never - clock::duration(1) : time, hold, context_id::none, true);
    backed_.reset();
    on_new_first_deadline();
    hold.unlock(); // It may go with `alive`.
  }

  timer_scheduler* owner_; // Null once it has ended.
  const context_id context_ = this_thread.context;
  const bool is_simulated_;
  const thread_state* home_thread_ = &this_thread; // Where the context ran last.
  timer_thread& thread_;
  backstop backstop_;
  std::shared_ptr<context_timers> backed_; // This, while the backstop is armed or expiring.
};

// The time by the clock that a timer would follow here.
inline clock::time_point read_clock() noexcept {
  if (const timer_scheduler* keeper = current_timekeeper()) return keeper->now();
  return simulating ? simulating->read_clock() : clock::now();
}

} // namespace movenext::detail
