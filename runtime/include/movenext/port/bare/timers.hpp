// Timers, in a list by their deadlines. Those that fall on one tick of a coarse clock expire in the
// order in which they were started.
#pragma once

#include <movenext/board.hpp>
#include <movenext/detail/deadline.hpp>
#include <movenext/port/bare/hand_off.hpp>
#include <movenext/port/bare/loop.hpp>

#include <chrono>

namespace movenext::detail {

inline clock::time_point read_clock() noexcept {
#if defined(MOVENEXT_HAS_SYSTEM)
  if (!board::now) return clock::now();
#endif
  return clock::time_point(board::now());
}

// There is one queue of timers.
struct context_timers {
  static context_timers current() noexcept { return {}; }

  template <class Rep, class Period>
  static clock::time_point deadline_after(std::chrono::duration<Rep, Period> wait) noexcept {
    return time_after(read_clock(), wait);
  }
};

class timer {
public:
  timer(const timer&) = delete;
  timer& operator=(const timer&) = delete;

  static context_timers queue() noexcept { return {}; }

  // Returns false if `disarm` came before the first call.
  bool arm(clock::time_point due) noexcept {
    if (stage_ == stage::called_off) return false;
    loop::open(); // A function that ran in a handler could change the list under its feet.
    stage_ = stage::armed;
    deadline_ = due;
    timer** link = &first;
    while (*link && (*link)->deadline_ <= due) link = &(*link)->next_;
    next_ = swap_in(*link, this);
    loop::timers = &service;
    return true;
  }

  // Returns true if the timer was armed, and now will not expire.
  bool disarm() noexcept {
    if (stage_ == stage::fresh) stage_ = stage::called_off;
    if (stage_ != stage::armed) return false;
    stage_ = stage::over;
    timer** link = &first;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
    return true;
  }

  virtual bool matters_only_to(context_id) noexcept { return false; }

protected:
  explicit timer(context_timers) noexcept {}
  ~timer() = default;

  bool is_armed() const noexcept { return stage_ == stage::armed; }
  // The clock is reached through the service, so that only a program that arms a timer needs one.
  bool is_due() const noexcept { return is_armed() && loop::timers->has_passed(deadline_); }
  // Nothing stands in for the loop, so `on_expiry` is never told that it is busy.
  static void expire_again() noexcept {}

private:
  enum class stage : unsigned char { fresh, called_off, armed, over };

  // Finishing a task in here resumes nothing inline.
  virtual void on_expiry(context_id busy) noexcept = 0;

  static bool has_passed(clock::time_point time) noexcept { return time <= read_clock(); }
  static clock::time_point first_deadline() noexcept { return first ? first->deadline_ : never; }

  static bool expire() noexcept {
    if (!first) return false;
    bool any = false;
    for (const clock::time_point time = read_clock(); first && first->deadline_ <= time;
         any = true) {
      timer& due = *first;
      due.disarm();
      hand_off_resumptions([&] { due.on_expiry(context_id::none); });
    }
    return any;
  }

  static constexpr loop::timer_service service{&expire, &first_deadline, &has_passed};
  static inline timer* first = nullptr;

  timer* next_ = nullptr;
  clock::time_point deadline_;
  stage stage_ = stage::fresh;
};

} // namespace movenext::detail
