// Timers, and a queue of them. Each context that keeps time has one, and the timer thread another.
#pragma once

#include <movenext/detail/deadline.hpp>
#include <movenext/detail/hand_off.hpp>
#include <movenext/detail/timer_heap.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>

namespace movenext::detail {

class timer;

class MOVENEXT_SHARED timer_queue {
public:
  timer_queue(const timer_queue&) = delete;
  timer_queue& operator=(const timer_queue&) = delete;

  // The time `wait` from now, rounded up. Whatever the clock cannot hold means never.
  template <class Rep, class Period>
  clock::time_point deadline_after(std::chrono::duration<Rep, Period> wait) const noexcept {
    return time_after(now(), wait);
  }

  // What `has_passed` takes for a deadline. That may pass while the thread that serves it is busy,
  // or missing, as in the child of a `fork`.
  virtual clock::time_point polled_form(clock::time_point deadline) const noexcept {
    return deadline;
  }

protected:
  timer_queue() = default;
  ~timer_queue() = default;

  // Lets go of the lock for each timer. Returns whether any was due. See `timer::on_expiry`.
  bool expire_until(clock::time_point now, std::unique_lock<std::mutex>& hold, context_id busy,
                    bool is_background) noexcept;

  std::mutex lock_;
  timer_heap heap_;

private:
  friend timer;

  virtual clock::time_point now() const noexcept { return clock::now(); }
  // Called with the lock.
  virtual void on_new_first_deadline() noexcept = 0;
};

class MOVENEXT_SHARED timer : public heap_node {
public:
  timer(const timer&) = delete;
  timer& operator=(const timer&) = delete;

  const timer_queue& queue() const noexcept { return *queue_; }

  // Returns false if `disarm` came before the first call.
  bool arm(clock::time_point due) noexcept {
    timer_queue& queue = *queue_;
    const std::lock_guard<std::mutex> hold(queue.lock_);
    if (stage_ == stage::called_off) return false;
    stage_ = stage::armed;
    deadline = due;
    queue.heap_.add(*this);
    if (queue.heap_.first() == this) queue.on_new_first_deadline();
    return true;
  }

  // Returns true if the timer was armed, and now will not expire.
  bool disarm() noexcept {
    timer_queue& queue = *queue_;
    const std::lock_guard<std::mutex> hold(queue.lock_);
    if (stage_ == stage::fresh) stage_ = stage::called_off;
    if (stage_ != stage::armed) return false;
    stage_ = stage::over;
    const bool was_first = queue.heap_.first() == this;
    queue.heap_.remove(*this);
    if (was_first) queue.on_new_first_deadline();
    return true;
  }

  // Whether nothing can come of this timer, which is armed, until `context` runs again.
  virtual bool matters_only_to(context_id) noexcept { return false; }

protected:
  explicit timer(std::shared_ptr<timer_queue> queue) noexcept : queue_(std::move(queue)) {}
  ~timer() = default;

  // For `on_expiry`: has it called again soon, by the context if that is free by then.
  void expire_again() noexcept { arm(clock::now() + std::chrono::milliseconds(1)); }

private:
  friend timer_queue;
  enum class stage : unsigned char { fresh, called_off, armed, over };

  // Finishing a task in here resumes nothing inline. `busy` is none, unless the timer thread is
  // standing in for that context, which is running but late.
  virtual void on_expiry(context_id busy) noexcept = 0;

  std::shared_ptr<timer_queue> queue_;
  stage stage_ = stage::fresh;
};

inline bool timer_queue::expire_until(clock::time_point now, std::unique_lock<std::mutex>& hold,
                                      context_id busy, bool is_background) noexcept {
  bool any = false;
  for (; heap_.first_deadline() <= now; any = true) {
    auto& due = static_cast<timer&>(*heap_.first());
    heap_.remove(due);
    due.stage_ = timer::stage::over;
    hold.unlock();
    if (is_background) pause_during_exit(true);
    hand_off_resumptions([&] { due.on_expiry(busy); });
    hold.lock();
  }
  return any;
}

} // namespace movenext::detail
