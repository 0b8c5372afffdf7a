#pragma once

#include <movenext/cancellation_token.hpp>
#include <movenext/detail/timer_queue.hpp>

#include <chrono>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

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
    (source.follow(tokens), ...);
    return source;
  }

  cancellation_token token() const noexcept { return detail::token_access::make(state_); }
  bool is_cancellation_requested() const noexcept { return state_->is_requested(); }

  // Runs every callback, newest first, then throws the first exception that one of them threw.
  void cancel() const {
    const std::shared_ptr<state> alive = state_; // A callback may destroy this source.
    alive->cancel();
  }

  // Replaces any earlier countdown. The callbacks will run on the timer thread.
  template <class Rep, class Period>
  void cancel_after(std::chrono::duration<Rep, Period> wait) const {
    if (wait <= wait.zero()) return cancel();
    auto next = std::make_shared<countdown>(state_);
    next->start(next, detail::deadline_after(wait));
    const std::lock_guard<std::mutex> hold(state_->countdown_lock);
    if (state_->pending) state_->pending->stop();
    state_->pending = std::move(next);
  }

private:
  class countdown final : detail::timer {
  public:
    explicit countdown(std::weak_ptr<detail::cancellation_state> target)
        : target_(std::move(target)) {}

    void start(std::shared_ptr<countdown> self, detail::clock::time_point deadline) noexcept {
      armed_ = std::move(self);
      timers_.arm(*this, deadline);
    }
    void stop() noexcept {
      if (timers_.disarm(*this)) armed_.reset();
    }

  private:
    void on_expiry() noexcept override {
      const std::shared_ptr<countdown> self = std::move(armed_);
      if (const auto target = target_.lock()) detail::cancel_and_report(*target);
    }

    detail::timer_queue& timers_ = detail::timer_queue::instance();
    std::weak_ptr<detail::cancellation_state> target_;
    std::shared_ptr<countdown> armed_; // The timer queue's reference.
  };

  struct state : detail::cancellation_state {
    ~state() {
      if (pending) pending->stop();
    }

    std::vector<cancellation_registration> links;
    std::mutex countdown_lock;
    std::shared_ptr<countdown> pending;
  };

  template <class Token> void follow(const Token& token) {
    state_->links.push_back(token.on_cancel([target = std::weak_ptr<state>(state_)] {
      if (const auto alive = target.lock()) alive->cancel();
    }));
  }

  std::shared_ptr<state> state_;
};

} // namespace movenext
