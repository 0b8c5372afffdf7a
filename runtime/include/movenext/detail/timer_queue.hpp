// Every timer in the process, served by one thread that starts on first use.
#pragma once

#include <movenext/detail/hand_off.hpp>

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <utility>

#if defined(__linux__)
#include <sys/prctl.h>
#endif

namespace movenext::detail {

using clock = std::chrono::steady_clock;

// The time `wait` from now, rounded up. Whatever the clock cannot hold means never.
template <class Rep, class Period>
clock::time_point deadline_after(std::chrono::duration<Rep, Period> wait) noexcept {
  using seconds = std::chrono::duration<double>;
  if (wait <= wait.zero()) return clock::now();
  if (wait == wait.max() || !(seconds(wait) < seconds(clock::duration::max()) / 2))
    return clock::time_point::max();
  return clock::now() + std::chrono::ceil<clock::duration>(wait);
}

// Tells this thread's event_loop when to wake, so that it need not wait to be woken by the timer's
// thread, which would be a second delay.
inline void expect_delay(clock::time_point deadline) noexcept {
  const std::int64_t due = deadline.time_since_epoch().count();
  if (deadline != clock::time_point::max() &&
      (!this_thread.next_delay || due < this_thread.next_delay))
    this_thread.next_delay = due;
}

// Zero if there is none.
inline clock::time_point take_expected_delay() noexcept {
  return clock::time_point(clock::duration(std::exchange(this_thread.next_delay, 0)));
}

// A node of a pairing heap, so arming allocates nothing and cancelling leaves nothing behind.
class timer {
public:
  timer(const timer&) = delete;
  timer& operator=(const timer&) = delete;

protected:
  timer() = default;
  ~timer() = default;

private:
  friend class timer_queue;
  enum class stage : unsigned char { fresh, armed, over };

  // Runs on the timer thread, where finishing a task resumes nothing inline.
  virtual void on_expiry() noexcept = 0;

  clock::time_point deadline_;
  timer* child_ = nullptr;
  timer* sibling_ = nullptr;
  timer* previous_ = nullptr; // The elder sibling, or else the parent.
  stage stage_ = stage::fresh;
};

class MOVENEXT_SHARED timer_queue {
public:
  // Never destroyed, and its thread never joined, so a pending timer cannot hold up exit.
  static timer_queue& instance() {
    static auto* const queue = new timer_queue;
    return *queue;
  }

  // Returns false if `disarm` came first.
  bool arm(timer& node, clock::time_point deadline) noexcept {
    std::unique_lock<std::mutex> hold(lock_);
    if (node.stage_ != timer::stage::fresh) return false;
    node.stage_ = timer::stage::armed;
    node.deadline_ = deadline;
    earliest_ = merge(earliest_, &node);
    if (deadline < asleep_until_) {
      asleep_until_ = deadline;
      hold.unlock();
      changed_.notify_one();
    }
    return true;
  }

  // Returns true if the timer was armed, and now will not expire.
  bool disarm(timer& node) noexcept {
    const std::lock_guard<std::mutex> hold(lock_);
    if (std::exchange(node.stage_, timer::stage::over) != timer::stage::armed) return false;
    remove(node);
    return true;
  }

private:
  // Before sleeping, since the function that a timer resumes often arms the next one.
  static constexpr unsigned spin_rounds = 16;

  timer_queue() {
    std::thread([this] { serve(); }).detach();
  }

  [[noreturn]] void serve() noexcept {
#if defined(__linux__)
    prctl(PR_SET_TIMERSLACK, 1UL); // By default every sleep may be 50 microseconds late.
#endif
    std::unique_lock<std::mutex> hold(lock_);
    for (unsigned idle_rounds = 0;;) {
      if (expire_until(clock::now(), hold)) idle_rounds = 0;
      if (!earliest_ && idle_rounds < spin_rounds) {
        ++idle_rounds;
        hold.unlock();
        std::this_thread::yield();
        hold.lock();
        continue;
      }
      const clock::time_point next = earliest_ ? earliest_->deadline_ : clock::time_point::max();
      asleep_until_ = next;
      if (next == clock::time_point::max())
        changed_.wait(hold);
      else if (next > clock::now())
        changed_.wait_until(hold, next);
      asleep_until_ = clock::time_point::min();
    }
  }

  // Returns whether any timer was due.
  bool expire_until(clock::time_point now, std::unique_lock<std::mutex>& hold) noexcept {
    bool any = false;
    for (; earliest_ && earliest_->deadline_ <= now; any = true) {
      timer& due = *earliest_;
      remove(due);
      due.stage_ = timer::stage::over;
      hold.unlock();
      hand_off_resumptions([&] { due.on_expiry(); });
      hold.lock();
    }
    return any;
  }

  void remove(timer& node) noexcept {
    timer* const orphans = merge_siblings(node.child_);
    if (&node == earliest_) {
      earliest_ = orphans;
      return;
    }
    timer& previous = *node.previous_;
    (previous.child_ == &node ? previous.child_ : previous.sibling_) = node.sibling_;
    if (node.sibling_) node.sibling_->previous_ = &previous;
    earliest_ = merge(earliest_, orphans);
  }

  // Joins two heaps. A root's `sibling_` and `previous_` mean nothing.
  static timer* merge(timer* first, timer* second) noexcept {
    if (!first || !second) return first ? first : second;
    if (second->deadline_ < first->deadline_) std::swap(first, second);
    second->previous_ = first;
    second->sibling_ = first->child_;
    if (first->child_) first->child_->previous_ = second;
    first->child_ = second;
    return first;
  }

  // Merges pairs from left to right, and then the results from right to left.
  static timer* merge_siblings(timer* rest) noexcept {
    timer* pairs = nullptr;
    while (rest) {
      timer* const first = rest;
      timer* const second = first->sibling_;
      rest = second ? second->sibling_ : nullptr;
      timer* const pair = merge(first, second);
      pair->sibling_ = std::exchange(pairs, pair);
    }
    timer* root = nullptr;
    while (pairs) root = merge(root, std::exchange(pairs, pairs->sibling_));
    return root;
  }

  std::mutex lock_;
  std::condition_variable changed_;
  timer* earliest_ = nullptr;
  clock::time_point asleep_until_ = clock::time_point::min(); // The minimum while awake.
};

} // namespace movenext::detail
