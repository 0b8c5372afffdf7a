// What a cancellation_source shares with its tokens.
#pragma once

#include <movenext/detail/intrusive_list.hpp>
#include <movenext/errors.hpp>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace movenext::detail {

class cancellation_hook;

class cancellation_state {
public:
  // Acquire: what the cancelling thread wrote beforehand is visible.
  bool is_requested() const noexcept { return requested_.load(std::memory_order_acquire); }

  // Runs every hook, then throws the first exception that one of them threw.
  void cancel();

private:
  friend cancellation_hook;

  std::atomic<bool> requested_{false};
  std::mutex lock_;
  intrusive_list<cancellation_hook> hooks_; // Newest first.
  const cancellation_hook* running_ = nullptr;
  std::thread::id canceller_;
  std::condition_variable hook_returned_;
};

// A callback on a token. It is a base of the operation that waits, so it allocates nothing.
class cancellation_hook : public list_node {
public:
  // Returns false if cancellation has been requested, in which case `on_cancel` is not called.
  bool attach(std::shared_ptr<cancellation_state> state) noexcept {
    if (!state) return true;
    const std::lock_guard<std::mutex> hold(state->lock_);
    if (state->is_requested()) return false;
    state->hooks_.push_front(*this);
    state_ = std::move(state);
    return true;
  }

  // Once this returns, `on_cancel` is not running on another thread, and will not start.
  void detach() noexcept {
    if (!state_) return;
    const std::shared_ptr<cancellation_state> state = std::move(state_);
    std::unique_lock<std::mutex> hold(state->lock_);
    if (is_linked()) return unlink();
    if (state->canceller_ != std::this_thread::get_id())
      state->hook_returned_.wait(hold, [&] { return state->running_ != this; });
  }

protected:
  cancellation_hook() = default;
  ~cancellation_hook() = default; // The derived class detaches, while it is still whole.

private:
  friend cancellation_state;

  // May destroy the hook.
  virtual void on_cancel() = 0;

  std::shared_ptr<cancellation_state> state_;
};

inline void cancellation_state::cancel() {
  std::unique_lock<std::mutex> hold(lock_);
  if (is_requested()) return;
  requested_.store(true, std::memory_order_release);
  canceller_ = std::this_thread::get_id();

  std::exception_ptr first_error;
  while (cancellation_hook* hook = hooks_.pop_front()) {
    running_ = hook;
    hold.unlock();
    MOVENEXT_TRY { hook->on_cancel(); }
    MOVENEXT_CATCH_ALL {
      if (first_error)
        report_unobserved(std::current_exception());
      else
        first_error = std::current_exception();
    }
    hold.lock();
    running_ = nullptr;
    hook_returned_.notify_all();
  }
  hold.unlock();
  if (first_error) std::rethrow_exception(first_error);
}

// For a caller that has nobody to throw to.
inline void cancel_and_report(cancellation_state& state) noexcept {
  MOVENEXT_TRY { state.cancel(); }
  MOVENEXT_CATCH_ALL { report_unobserved(std::current_exception()); }
}

} // namespace movenext::detail
