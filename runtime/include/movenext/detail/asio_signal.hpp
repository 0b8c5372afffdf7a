// How a cancellation reaches one of Asio's operations. `Asio` describes standalone Asio or
// Boost.Asio.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/cancellation_token.hpp>
#include <movenext/detail/asio_steps.hpp>
#include <movenext/detail/waiter.hpp>
#include <movenext/scheduler.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <optional>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

namespace movenext::detail {

// Found by argument-dependent lookup, in the namespace of whichever Asio the executor is from.
template <class Executor, class Handler> void post_to(const Executor& executor, Handler handler) {
  post(executor, std::move(handler));
}

template <class Executor> using context_of = decltype(std::declval<const Executor&>().context());

template <class Context, class Executor, class = void> inline constexpr bool belongs_to = false;
template <class Context, class Executor>
inline constexpr bool belongs_to<Context, Executor, std::void_t<context_of<Executor>>> =
    std::is_same_v<plain_t<context_of<Executor>>, Context>;

template <class Executor> using type_eraser = decltype(std::declval<Executor&>().target_type());

// Null unless the executor is a Plain, or wraps one.
template <class Plain, class Executor> const Plain* as_executor(const Executor& executor) noexcept {
  if constexpr (std::is_same_v<Executor, Plain>) return &executor;
#if defined(__cpp_rtti)
  if constexpr (is_valid<type_eraser, Executor>)
    if (executor.target_type() == typeid(Plain)) return executor.template target<Plain>();
#endif
  return nullptr;
}

template <class Executor>
using dispatcher = decltype(dispatch(std::declval<const Executor&>(), std::declval<void (*)()>()));

// Cancels one operation, for its token or its time limit. It belongs to the handler.
//
// Asio's objects are not thread-safe, so the signal is emitted on the operation's executor. It also
// reads the I/O object, which the program may have destroyed before or after the cancelling.
// That object is alive while a step waits on it, and a step that has stopped waiting is in
// the queue of the io_context. So a step that outlasts one round of the queue was waiting when the
// round began, and if it has not changed since, it still is.
//
// That needs a step, and one thread that runs the queue in order. Failing either, the signal is
// emitted inside `cancel()` if that is on the executor, and never at a step that was aborted.
template <class Asio> class asio_signal : public std::enable_shared_from_this<asio_signal<Asio>> {
public:
  explicit asio_signal(cancellation_token token) noexcept : token_(std::move(token)) {}
  ~asio_signal() { delete route(); }

  typename Asio::cancellation_slot slot() noexcept {
    is_heeded_.store(true, std::memory_order_relaxed); // The operation's task publishes it.
    return signal_.slot();
  }
  asio_steps& steps() noexcept { return steps_; }

  // The first executor that the operation shows is its own.
  template <class Executor> void note_executor(const Executor& executor) {
    if (route()) return;
    const executor_route *none = nullptr, *const made = new route_through<Executor>(executor);
    if (!route_.compare_exchange_strong(none, made, std::memory_order_acq_rel)) delete made;
  }

  // Called once the operation has started.
  void listen() {
    if (!token_.can_be_canceled()) return;
    registration_ = token_.on_cancel([target = this->weak_from_this()] {
      if (const auto alive = target.lock()) alive->request();
    });
  }

  // Returns whether the operation will end soon, because it heeds the signal.
  bool try_request() noexcept {
    if (!is_heeded_.load(std::memory_order_relaxed) || (route() && route()->is_stopped()))
      return false;
    MOVENEXT_TRY { request(); }
    MOVENEXT_CATCH_ALL { return false; }
    return true;
  }

  // Returns whether it was cancelled.
  bool note_completion() noexcept {
    // Release, with the acquire below, for an operation that ends off its executor.
    is_completed_.store(true, std::memory_order_release);
    return is_requested_.load(std::memory_order_relaxed) || token_.is_cancellation_requested();
  }

private:
  struct trip {
    void operator()() const {
      if (const auto alive = target.lock()) alive->arrive();
    }

    std::weak_ptr<asio_signal> target;
  };

  struct executor_route : pooled {
    virtual ~executor_route() = default;
    virtual void send(trip next, bool may_run_here) const = 0;
    // An operation that needs no strand has just one thread to run its io_context.
    virtual bool is_plain() const noexcept = 0;
    virtual bool is_stopped() const noexcept = 0;
  };

  template <class Executor> struct route_through final : executor_route {
    explicit route_through(Executor to) noexcept : executor(std::move(to)) {}

    void send(trip next, [[maybe_unused]] bool may_run_here) const override {
      if constexpr (is_valid<dispatcher, Executor>)
        if (may_run_here) return void(dispatch(executor, std::move(next)));
      detail::post_to(executor, std::move(next));
    }
    bool is_plain() const noexcept override { return plain() != nullptr; }
    bool is_stopped() const noexcept override {
      if constexpr (!std::is_void_v<typename Asio::io_executor>)
        if (plain()) return plain()->context().stopped();
      return false;
    }

    auto plain() const noexcept { return as_executor<typename Asio::io_executor>(executor); }

    Executor executor;
  };

  // Acquire: the pointer publishes the route, which never changes.
  const executor_route* route() const noexcept { return route_.load(std::memory_order_acquire); }

  void request() {
    // Relaxed: the executor orders what follows.
    if (is_requested_.exchange(true, std::memory_order_relaxed)) return;
    const scoped_value<const void*> marked(being_canceled(), this);
    send(/*may_run_here=*/true);
  }

  static const void*& being_canceled() noexcept {
    MOVENEXT_STATIC_PER_THREAD(const void*, signal, nullptr);
    return signal;
  }

  void deliver() {
    is_delivered_ = true;
    Asio::cancel(signal_);
  }

  void send(bool may_run_here) {
    if (is_completed_.load(std::memory_order_acquire)) return;
    const trip next{this->weak_from_this()};
    if (route()) return route()->send(next, may_run_here);
    if (home_ == context_id::none || home_ == this_thread.context) return deliver();
    const auto at_home = [](void* address) {
      const std::unique_ptr<trip> arrived(static_cast<trip*>(address));
      if (take_abandonment_reason()) return;
      if (const auto alive = arrived->target.lock()) alive->send(/*may_run_here=*/true);
    };
    post_or_abandon(home_, {at_home, new trip(next)});
  }

  // On the executor.
  void arrive() {
    // Asio leaves the slot connected after the operation, to an object that may be gone.
    if (is_completed_.load(std::memory_order_acquire) || is_delivered_) return;
    const bool is_in_order = Asio::aborts_at_once && (route()->is_plain() || is_only_thread());
    const bool is_now_or_never =
        !is_in_order || (being_canceled() == this && steps_.look(0).empty());
    if (is_now_or_never && !steps_.is_aborting()) return deliver();
    send(/*may_run_here=*/false); // First, so that a step in the queue has a follower.
    if (is_in_order) look_again();
  }

  void look_again() {
    const sightings now = steps_.look(most_followers_);
    const std::optional<sightings> before = std::exchange(seen_, now);
    const auto is_aborted = [](const auto& step) { return step.is_aborted; };
    if (!before || std::any_of(now.begin(), now.end(), is_aborted)) return;
    if (now == *before) {
      const auto is_cut_short = [&](const auto& step) { return step.followers == most_followers_; };
      if (std::none_of(now.begin(), now.end(), is_cut_short)) return deliver();
      most_followers_ *= 2;
    } else if (!now.empty() && now.back().is_io && now.back().error == 0 &&
               (before->empty() || before->back().number < now.back().number)) {
      // An operation whose steps keep succeeding never waits for long. It needs its object between
      // the steps anyway. This signal may find no step to abort, so it is not the last.
      Asio::cancel(signal_);
    }
  }

  using sightings = std::vector<step_sighting>;

  const cancellation_token token_;
  const context_id home_ = this_thread.context; // The best guess if no executor ever shows.
  typename Asio::cancellation_signal signal_;
  asio_steps steps_;
  std::atomic<bool> is_heeded_{false}, is_requested_{false}, is_completed_{false};
  std::atomic<const executor_route*> route_{nullptr}; // Owned.

  // For the executor alone.
  bool is_delivered_ = false;
  std::optional<sightings> seen_;
  std::size_t most_followers_ = 1; // It grows only for a step that waits, whose followers rest.

  cancellation_registration registration_;
};

} // namespace movenext::detail
