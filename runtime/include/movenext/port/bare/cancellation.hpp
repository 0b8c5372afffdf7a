// What a cancellation_source shares with its tokens. No other thread can be running a callback, so
// nothing here waits. An interrupt only sets the flag, and leaves the callbacks to the loop.
#pragma once

#include <movenext/detail/intrusive_list.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/port/bare/timers.hpp>
#include <movenext/port/counted_ptr.hpp>

#include <chrono>
#include <utility>

namespace movenext::detail {

class cancellation_state;

// A callback on a token. It is a base of the operation that waits, so it allocates nothing.
class cancellation_hook : public list_node {
public:
  // Returns false if cancellation has been requested, in which case `on_cancel` is not called.
  bool attach(counted_ptr<cancellation_state> state) noexcept;
  void detach() noexcept;
  // Needs it to be attached.
  cancellation_state& attached_to() const noexcept { return *state_; }

  // May destroy the hook.
  virtual void on_cancel() = 0;

protected:
  cancellation_hook() = default;
  explicit cancellation_hook(context_id) noexcept {}
  ~cancellation_hook() = default; // The derived class detaches, while it is still whole.

private:
  counted_ptr<cancellation_state> state_;
};

class cancellation_state : timer {
public:
  using pointer = counted_ptr<cancellation_state>;

  cancellation_state() noexcept : timer(context_timers::current()) {}

  // It is so from a deadline on, even if the loop is too busy to cancel.
  bool is_requested() noexcept {
    bool is_so = requested_.load() || is_due();
    for (source_link* link = links_; link && !is_so; link = link->next)
      is_so = link->attached_to().is_requested();
    return is_so;
  }

  bool try_add(cancellation_hook& hook) noexcept {
    const interrupt_lock masked;
    if (requested_.load()) return false;
    hooks_.push_front(hook);
    return true;
  }

  // Runs the hooks, newest first, and then throws the first exception that one of them threw.
  static void cancel(pointer state) {
    if (!state) MOVENEXT_UNREACHABLE(); // Or GCC warns of a write through the null pointer.
    if (state->requested_.exchange(true)) return;
    if (is_interrupting() && state->hooks_.empty()) return; // The queue need not keep it alive.
    const auto run = [](void* address) {
      pointer::adopt(*static_cast<cancellation_state*>(address))->run_hooks();
    };
    continuation(run, state.release())();
  }

  // Has `state` cancelled when `leader` is.
  static void follow(const pointer& state, pointer leader) {
    if (!leader) return;
    auto* const link = new source_link(*state);
    if (link->attach(std::move(leader))) return void(link->next = swap_in(state->links_, link));
    delete link;
    cancel(state);
  }

  template <class Rep, class Period>
  static void cancel_after(const pointer& state, std::chrono::duration<Rep, Period> wait) {
    if (state->is_requested()) return;
    if (state->is_armed()) state->disarm();
    state->arm(queue().deadline_after(wait));
  }

protected:
  ~cancellation_state() {
    disarm();
    while (links_) delete swap_in(links_, links_->next);
  }

private:
  struct source_link final : cancellation_hook, pooled {
    explicit source_link(cancellation_state& to) noexcept : target(to) {}
    ~source_link() { detach(); }
    void on_cancel() override { cancel(pointer::share(target)); }

    cancellation_state& target;
    source_link* next = nullptr;
  };

  void on_expiry(context_id) noexcept override;

  void run_hooks() {
    disarm();
    error_ptr first_error;
    while (cancellation_hook* hook = hooks_.pop_front()) {
      MOVENEXT_TRY { hook->on_cancel(); }
      MOVENEXT_CATCH_ALL {
        first_error ? report_unobserved(current_exception())
                    : void(first_error = current_exception());
      }
    }
    if (first_error) rethrow(first_error);
  }

  atomic<bool> requested_{false};
  intrusive_list<cancellation_hook> hooks_; // Newest first.
  source_link* links_ = nullptr;            // Owned.
};

inline bool cancellation_hook::attach(counted_ptr<cancellation_state> state) noexcept {
  if (!state) return true;
  if (!state->try_add(*this)) return false;
  state_ = std::move(state);
  return true;
}

inline void cancellation_hook::detach() noexcept {
  if (is_linked()) unlink();
  state_ = {};
}

// For a caller that has nobody to throw to.
inline void cancel_and_report(cancellation_state::pointer state) noexcept {
  MOVENEXT_TRY { cancellation_state::cancel(std::move(state)); }
  MOVENEXT_CATCH_ALL { report_unobserved(current_exception()); }
}

inline void cancellation_state::on_expiry(context_id) noexcept {
  cancel_and_report(pointer::share(*this));
}

using source_state = cancellation_state;

} // namespace movenext::detail
