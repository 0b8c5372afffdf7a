// What a cancellation_source has beyond its tokens: the countdown of `cancel_after`.
#pragma once

#include <movenext/detail/cancellation_state.hpp>
#include <movenext/detail/context_timers.hpp>

#include <chrono>
#include <memory>
#include <mutex>
#include <utility>

namespace movenext::detail {

class countdown final : public timer {
public:
  template <class = void>
  explicit countdown(std::weak_ptr<cancellation_state> target)
      : timer(context_timers::current()), target_(std::move(target)) {}

  void start(std::shared_ptr<countdown> self, clock::time_point due) noexcept {
    armed_ = std::move(self);
    arm(due);
  }
  void stop() noexcept {
    if (disarm()) armed_.reset();
  }

private:
  // Standing in for a busy context, the timer thread leaves that its own callbacks.
  void on_expiry(context_id busy) noexcept override {
    const std::shared_ptr<countdown> self = std::move(armed_);
    const auto target = target_.lock();
    if (!target) return;
    cancel_and_report(target, busy);
    if (busy == context_id::none) return;
    armed_ = self;
    expire_again();
  }

  std::weak_ptr<cancellation_state> target_;
  std::shared_ptr<countdown> armed_; // The timer queue's reference.
};

class source_state final : public cancellation_state {
public:
  ~source_state() override {
    if (pending_) pending_->stop();
  }

  template <class Rep, class Period>
  static void cancel_after(const std::shared_ptr<source_state>& state,
                           std::chrono::duration<Rep, Period> wait) {
    auto next = std::make_shared<countdown>(state);
    const clock::time_point deadline = next->queue().deadline_after(wait);
    const std::lock_guard<std::mutex> hold(state->countdown_lock_);
    if (state->is_requested()) return;
    next->start(next, deadline);
    const clock::time_point polled = next->queue().polled_form(deadline);
    if (const auto replaced = std::exchange(state->pending_, std::move(next))) replaced->stop();
    set_deadline(state, polled);
  }

private:
  // A timer that is left would keep an io_context running.
  void on_canceled() noexcept override {
    const std::lock_guard<std::mutex> hold(countdown_lock_);
    if (pending_) pending_->stop();
  }

  std::mutex countdown_lock_;
  std::shared_ptr<countdown> pending_;
};

} // namespace movenext::detail
