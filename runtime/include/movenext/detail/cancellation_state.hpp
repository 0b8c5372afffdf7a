// What a cancellation_source shares with its tokens.
#pragma once

#include <movenext/detail/intrusive_list.hpp>
#include <movenext/detail/owned.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/detail/simulator.hpp>
#include <movenext/detail/trampoline.hpp>
#include <movenext/detail/waiting_thread.hpp>
#include <movenext/errors.hpp>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace movenext::detail {

class cancellation_state;

// A callback on a token. It is a base of the operation that waits, so it allocates nothing.
class MOVENEXT_SHARED cancellation_hook : public list_node {
public:
  // Returns false if cancellation has been requested, in which case `on_cancel` is not called.
  bool attach(std::shared_ptr<cancellation_state> state) noexcept;

  // Once this returns, `on_cancel` is not running on another thread, and will not start.
  void detach() noexcept;

protected:
  cancellation_hook() = default;
  // For a callback that a countdown of the context `home` must run there.
  explicit cancellation_hook(context_id home) noexcept : home_(home) {}
  ~cancellation_hook() = default; // The derived class detaches, while it is still whole.

private:
  friend cancellation_state;

  // May destroy the hook.
  virtual void on_cancel() = 0;
  // The linked source, if that is what the hook stands for.
  virtual const std::weak_ptr<cancellation_state>* follower() const noexcept { return nullptr; }

  std::shared_ptr<cancellation_state> state_;
  context_id home_ = context_id::any;
};

class MOVENEXT_SHARED cancellation_state {
public:
  using pointer = std::shared_ptr<cancellation_state>;

  cancellation_state() = default;
  cancellation_state(const cancellation_state&) = delete;
  cancellation_state& operator=(const cancellation_state&) = delete;
  // A link may be all that keeps the source before it alive.
  virtual ~cancellation_state() {
    while (links_)
      dispose({[](void* address) { delete static_cast<source_link*>(address); },
               swap_in(links_, links_->earlier)});
  }

  bool is_requested() noexcept {
    // Acquire: what the cancelling thread wrote beforehand is visible.
    if (requested_.load(std::memory_order_acquire)) return true;
    // Relaxed: the passing of time publishes nothing.
    const clock::time_point deadline = deadline_.load(std::memory_order_relaxed);
    if (deadline == never || !has_passed(deadline)) return false;
    requested_.store(true, std::memory_order_release);
    return true;
  }

  // Runs the hooks of `state` and of the sources linked to it, and then throws the first exception
  // that one of them threw. The callbacks of the context `spared` are left for a later call.
  static void cancel(pointer state, context_id spared = context_id::none) {
    std::exception_ptr first_error;
    if (!state->begin_pass(spared, nullptr)) return;
    while (state) {
      pointer next;
      if (!state->run_hooks(next, spared, first_error)) {
        if (spared == context_id::none) state->on_canceled();
      } else if (!next || !next->begin_pass(spared, state)) {
        continue;
      }
      state = std::move(next);
    }
    if (first_error) std::rethrow_exception(first_error);
  }

  // Has `state` cancelled when `leader` is.
  static void follow(const pointer& state, pointer leader) {
    if (!leader) return;
    owned<source_link> link(new source_link(state));
    if (!link->attach(std::move(leader))) return cancel(state);
    const std::lock_guard<std::mutex> hold(state->lock_);
    link->earlier = state->links_;
    state->links_ = link.release();
    state->update_deadline();
  }

  // From that time on, `state` and its followers count as cancelled, even if the thread that is to
  // cancel them is busy, as it is when it polls one of their tokens itself.
  template <class State = cancellation_state>
  static void set_deadline(pointer state, clock::time_point deadline) {
    std::vector<std::weak_ptr<State>> followers;
    state->own_deadline_.store(deadline, std::memory_order_relaxed); // The lock publishes it.
    for (;; followers.pop_back()) {
      if (state) state->pass_deadline_on(followers);
      if (followers.empty()) return;
      state = followers.back().lock();
    }
  }

private:
  friend cancellation_hook;

  struct source_link final : cancellation_hook, pooled {
    explicit source_link(const pointer& to) noexcept : target(to) {}
    ~source_link() { detach(); }
    void on_cancel() override {} // `cancel` follows the link itself, without recursion.
    const std::weak_ptr<cancellation_state>* follower() const noexcept override { return &target; }

    std::weak_ptr<cancellation_state> target;
    source_link* earlier = nullptr;
  };

  // Called once every hook has run.
  virtual void on_canceled() noexcept = 0;

  // Needs the lock. Returns whether it has changed.
  bool update_deadline() noexcept {
    clock::time_point first = own_deadline_.load(std::memory_order_relaxed);
    for (const source_link* link = links_; link; link = link->earlier) {
      const clock::time_point other = link->state_->deadline_.load(std::memory_order_relaxed);
      if (other < first) first = other;
    }
    return deadline_.exchange(first, std::memory_order_relaxed) != first;
  }

  template <class Followers> void pass_deadline_on(Followers& followers) {
    const std::lock_guard<std::mutex> hold(lock_);
    if (!update_deadline()) return;
    for (const cancellation_hook* hook = hooks_.front(); hook; hook = hooks_.after(*hook))
      if (const auto* follower = hook->follower()) followers.push_back(*follower);
  }

  // Returns false if there is nothing left for the caller to do.
  bool begin_pass(context_id spared, pointer leader) noexcept {
    std::unique_lock<std::mutex> hold(lock_);
    requested_.store(true, std::memory_order_release);
    if (spared == context_id::none && spared_ != context_id::none) {
      if (canceller_ == &this_thread) { // A callback asks for the rest: the pass below runs them.
        stop_sparing();
        is_spent_ = true;
      }
      changed_.wait(hold, [this] { return spared_ == context_id::none; });
    }
    if (is_spent_ || canceller_) return false;
    canceller_ = &this_thread;
    spared_ = spared;
    is_spent_ = spared == context_id::none;
    leader_ = std::move(leader);
    return true;
  }

  // Runs hooks up to a link, and gives its source. At the end it returns false, and gives the
  // source whose pass led here. Neither may be destroyed under the lock.
  bool run_hooks(pointer& next, context_id& spared, std::exception_ptr& first_error) noexcept {
    std::unique_lock<std::mutex> hold(lock_);
    while (cancellation_hook* hook = hooks_.pop_front()) {
      const auto* follower = hook->follower();
      spared = spared_;
      const bool is_kept = spared != context_id::none && (follower || hook->home_ == spared);
      if (is_kept) kept_.push_front(*hook);
      if (follower) {
        next = follower->lock();
        return true;
      }
      if (!is_kept) run_hook(*hook, hold, first_error);
    }
    spared = spared_;
    stop_sparing();
    canceller_ = nullptr;
    next = std::move(leader_);
    return false;
  }

  void run_hook(cancellation_hook& hook, std::unique_lock<std::mutex>& hold,
                std::exception_ptr& first_error) noexcept {
    running_ = &hook;
    hold.unlock();
    MOVENEXT_TRY { hook.on_cancel(); }
    MOVENEXT_CATCH_ALL {
      if (first_error)
        report_unobserved(std::current_exception());
      else
        first_error = std::current_exception();
    }
    hold.lock();
    running_ = nullptr;
    changed_.notify_all();
  }

  void stop_sparing() noexcept {
    if (swap_in(spared_, context_id::none) == context_id::none) return;
    while (cancellation_hook* hook = kept_.pop_front()) hooks_.push_front(*hook);
    changed_.notify_all();
  }

  std::atomic<bool> requested_{false};
  std::atomic<clock::time_point> own_deadline_{never};
  std::atomic<clock::time_point> deadline_{never}; // The first of that and the leaders'.

  std::mutex lock_;
  std::condition_variable changed_;
  intrusive_list<cancellation_hook> hooks_; // Newest first.
  source_link* links_ = nullptr;            // It owns them.

  // The pass over the hooks that is under way.
  const thread_state* canceller_ = nullptr;
  const cancellation_hook* running_ = nullptr;
  pointer leader_;
  context_id spared_ = context_id::none;
  intrusive_list<cancellation_hook> kept_;
  bool is_spent_ = false; // A pass that spares nothing has begun.
};

inline bool cancellation_hook::attach(std::shared_ptr<cancellation_state> state) noexcept {
  if (!state) return true;
  // The context that counts down may be about to wait for this very thread.
  if (state->deadline_.load(std::memory_order_relaxed) != never && !is_only_thread())
    rescue_timers(never);
  const std::lock_guard<std::mutex> hold(state->lock_);
  if (state->requested_.load(std::memory_order_acquire)) return false;
  state->hooks_.push_front(*this);
  state_ = std::move(state);
  return true;
}

inline void cancellation_hook::detach() noexcept {
  if (!state_) return;
  const std::shared_ptr<cancellation_state> state = std::move(state_);
  std::unique_lock<std::mutex> hold(state->lock_);
  if (is_linked()) return unlink();
  if (state->canceller_ != &this_thread)
    state->changed_.wait(hold, [&] { return state->running_ != this; });
}

// For a caller that has nobody to throw to.
inline void cancel_and_report(cancellation_state::pointer state,
                              context_id spared = context_id::none) noexcept {
  MOVENEXT_TRY { cancellation_state::cancel(std::move(state), spared); }
  MOVENEXT_CATCH_ALL { report_unobserved(std::current_exception()); }
}

} // namespace movenext::detail
