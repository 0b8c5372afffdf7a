#pragma once

#include <movenext/cancellation_token.hpp>
#include <movenext/port/timers.hpp>

#include <chrono>
#include <memory>
#include <mutex>
#include <utility>

namespace movenext {

// Requests cancellation of whatever holds its token. Copies share one state, and so do tokens: a
// link or a countdown goes on while any of them lives.
class cancellation_source {
public:
  cancellation_source() : state_(std::make_shared<state>()) {}
  // There is no move, so no source is ever empty.
  cancellation_source(const cancellation_source&) = default;
  cancellation_source& operator=(const cancellation_source&) = default;

  // A source that is also cancelled when any of `tokens` is.
  template <class... Tokens> static cancellation_source linked(const Tokens&... tokens) {
    cancellation_source source;
    (state::follow(source.state_, detail::token_access::state(tokens)), ...);
    return source;
  }

  cancellation_token token() const noexcept { return detail::token_access::make(state_); }
  bool is_cancellation_requested() const noexcept { return state_->is_requested(); }

  // Runs every callback, newest first, then throws the first exception that one of them threw.
  void cancel() const { state::cancel(state_); }

  // Replaces any earlier countdown that has not run out. The context counts, if it keeps time.
  template <class Rep, class Period>
  void cancel_after(std::chrono::duration<Rep, Period> wait) const {
    if (wait <= wait.zero()) return cancel();
    auto next = std::make_shared<countdown>(state_);
    const detail::clock::time_point deadline = next->queue().deadline_after(wait);
    const std::lock_guard<std::mutex> hold(state_->countdown_lock);
    if (state_->is_requested()) return;
    next->start(next, deadline);
    const detail::clock::time_point polled = next->queue().polled_form(deadline);
    if (const auto replaced = std::exchange(state_->pending, std::move(next))) replaced->stop();
    state::set_deadline(state_, polled);
  }

private:
  class countdown final : public detail::timer {
  public:
    explicit countdown(std::weak_ptr<detail::cancellation_state> target)
        : timer(detail::context_timers::current()), target_(std::move(target)) {}

    void start(std::shared_ptr<countdown> self, detail::clock::time_point due) noexcept {
      armed_ = std::move(self);
      arm(due);
    }
    void stop() noexcept {
      if (disarm()) armed_.reset();
    }

  private:
    // Standing in for a busy context, the timer thread leaves that its own callbacks.
    void on_expiry(detail::context_id busy) noexcept override {
      const std::shared_ptr<countdown> self = std::move(armed_);
      const auto target = target_.lock();
      if (!target) return;
      detail::cancel_and_report(target, busy);
      if (busy == detail::context_id::none) return;
      armed_ = self;
      expire_again();
    }

    std::weak_ptr<detail::cancellation_state> target_;
    std::shared_ptr<countdown> armed_; // The timer queue's reference.
  };

  struct state final : detail::cancellation_state {
    ~state() override {
      if (pending) pending->stop();
    }

    // A timer that is left would keep an io_context running.
    void on_canceled() noexcept override {
      const std::lock_guard<std::mutex> hold(countdown_lock);
      if (pending) pending->stop();
    }

    std::mutex countdown_lock;
    std::shared_ptr<countdown> pending;
  };

  std::shared_ptr<state> state_;
};

} // namespace movenext
