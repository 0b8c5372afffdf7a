// How a token reaches one of Asio's operations. `Asio` describes standalone Asio or Boost.Asio.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/cancellation_token.hpp>
#include <movenext/detail/asio_lull.hpp>
#include <movenext/detail/waiter.hpp>
#include <movenext/scheduler.hpp>

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <type_traits>
#include <typeinfo>
#include <utility>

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

// Whether the executor is a Plain, or wraps one.
template <class Plain, class Executor> bool is_executor([[maybe_unused]] const Executor& executor) {
#if defined(__cpp_rtti)
  if constexpr (is_valid<type_eraser, Executor>) return executor.target_type() == typeid(Plain);
#endif
  return std::is_same_v<Executor, Plain>;
}

template <class Executor>
using dispatcher = decltype(dispatch(std::declval<const Executor&>(), std::declval<void (*)()>()));

inline namespace process_wide {
// Counts the runtime's handlers that Asio has called on this thread.
MOVENEXT_SHARED inline thread_local unsigned asio_handlers_run = 0;
// The context of the last of them that resumed a function.
MOVENEXT_SHARED inline thread_local context_id last_asio_context = context_id::none;
} // namespace process_wide

// Whether this thread is on the executor of that context.
inline bool is_running_here(context_id context) noexcept {
  if (context == context_id::none) return false;
  const context_visit visit(context);
  return visit.owner() &&
         scheduler_access::is_running_here(static_cast<scheduler&>(*visit.owner()));
}

// Joins a token to one operation. It is shared by the handler and a signal on its way.
//
// Asio's objects are not thread-safe, so the signal goes through the operation's executor. It also
// reads the I/O object, which may have been destroyed just before or after the token was cancelled.
// The only sign of that is the operation's handler, further back in the same queue. So the signal
// goes round the queue a few times, and for longer while async functions keep running. If they
// never stop, those of the operation's context, and of the one that ran last, wait for the last
// rounds.
//
// Behind a strand, another thread may hold that handler for any length of time. So a token that is
// cancelled on the strand emits the signal there and then, before the object can go.
template <class Asio> class asio_signal : public std::enable_shared_from_this<asio_signal<Asio>> {
public:
  explicit asio_signal(cancellation_token token) noexcept : token_(std::move(token)) {}

  typename Asio::cancellation_slot slot() noexcept { return signal_.slot(); }

  // The first executor that the operation shows is its own.
  template <class Executor> void note_executor(const Executor& executor) {
    const std::lock_guard<std::mutex> hold(lock_);
    if (post_) return;
    post_ = [executor](trip next) {
      if constexpr (is_valid<dispatcher, Executor>) {
        if (next.rounds == 1 && !is_only_thread() &&
            !is_executor<typename Asio::io_executor>(executor)) {
          const scoped_value<const void*> marked(being_dispatched(), next.target.lock().get());
          return void(dispatch(executor, std::move(next)));
        }
      }
      detail::post_to(executor, std::move(next));
    };
  }

  // Called once the operation has started.
  void listen() {
    registration_ = token_.on_cancel([first = trip{this->weak_from_this(), 0, 0, {}}] {
      if (const auto alive = first.target.lock()) alive->send(first);
    });
  }

  // Returns whether the token is cancelled.
  bool note_completion() noexcept {
    // Release, with the acquire below, for an operation that ends off its executor.
    is_completed_.store(true, std::memory_order_release);
    return token_.is_cancellation_requested();
  }

private:
  static constexpr unsigned fewest_rounds = 4, most_rounds = 16, lull_rounds = 4;

  struct trip {
    void operator()() const {
      const auto alive = target.lock();
      if (!alive) return;
      const bool is_quiet = handlers_run == asio_handlers_run;
      if (being_dispatched() == alive.get() || rounds >= most_rounds ||
          (rounds >= fewest_rounds && is_quiet))
        alive->emit_signal();
      else if (rounds == most_rounds - lull_rounds)
        alive->send(
            {target, rounds, handlers_run, {lull_in(alive->home_), lull_in(last_asio_context)}});
      else
        alive->send(*this);
    }

    std::weak_ptr<asio_signal> target;
    unsigned rounds, handlers_run;
    std::array<std::shared_ptr<asio_lull>, 2> lulls;
  };

  // A context on another executor must not wait for this one, which may stop.
  static std::shared_ptr<asio_lull> lull_in(context_id context) {
    return is_running_here(context) ? asio_lull::begin(context) : nullptr;
  }

  static const void*& being_dispatched() noexcept {
    static thread_local const void* signal = nullptr;
    return signal;
  }

  // Asio leaves the slot connected after the operation, to an object that may be gone.
  bool is_completed() const noexcept { return is_completed_.load(std::memory_order_acquire); }

  void emit_signal() {
    if (!is_completed()) Asio::cancel(signal_);
  }

  void send(const trip& before) {
    if (is_completed()) return;
    std::unique_lock<std::mutex> hold(lock_);
    const bool has_executor = post_ != nullptr; // It never changes once it is set.
    hold.unlock();
    trip next{before.target, before.rounds + 1, asio_handlers_run, {}};
    if (has_executor) {
      next.lulls = before.lulls; // Without an executor they would hold up the signal itself.
      return post_(std::move(next));
    }
    if (home_ == context_id::none) return emit_signal();
    const auto arrive = [](void* address) {
      const std::unique_ptr<trip> arrived(static_cast<trip*>(address));
      if (!take_abandonment_reason()) (*arrived)();
    };
    post_or_abandon(home_, {arrive, new trip(std::move(next))});
  }

  const cancellation_token token_;
  const context_id home_ = this_thread.context; // The best guess if no executor ever shows.
  typename Asio::cancellation_signal signal_;
  std::atomic<bool> is_completed_{false};
  std::mutex lock_;
  std::function<void(trip)> post_;
  cancellation_registration registration_;
};

} // namespace movenext::detail
