#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/scheduler.hpp>
#else
#include <movenext/continuation.hpp>
#include <movenext/detail/context_table.hpp>
#include <movenext/detail/waiter.hpp>

#include <atomic>
#include <mutex>

namespace movenext {

class timer_scheduler;

namespace detail {
struct scheduler_access;
} // namespace detail

// A place where continuations run. Derive from it for a UI or game loop, or from timer_scheduler if
// that loop can keep time as well.
class MOVENEXT_SHARED scheduler : public detail::post_target {
public:
  scheduler() = default;
  // A copy is another context.
  scheduler(const scheduler&) noexcept : scheduler() {}
  scheduler& operator=(const scheduler&) noexcept { return *this; } // NOLINT(*-self-assignment)
  ~scheduler() override { end_context(); }

  // Arranges for `work` to be called once. May be called from any thread.
  void post(continuation work) override = 0;

  // The calling thread's context, or null.
  static scheduler* current() noexcept { return static_cast<scheduler*>(detail::own_scheduler()); }

protected:
  // From here on, a function that would resume on this context is abandoned, and the runtime is in
  // no call of a virtual function on another thread. A destructor should begin with it.
  void end_context() noexcept {
    end_timers();
    if (const detail::context_id id = known_id(); id != detail::context_id::none)
      detail::context_visit::end_context(id);
  }

  // For work that was posted and will never run: ends its function.
  void abandon_work(continuation work) const noexcept { detail::abandon_in(known_id(), work); }

private:
  friend detail::scheduler_access;

  // Acquire, with the release below: the id publishes its place in the table.
  detail::context_id known_id() const noexcept { return id_.load(std::memory_order_acquire); }

  detail::context_id own_id() {
    if (const detail::context_id id = known_id(); id != detail::context_id::none) return id;
    const std::lock_guard<std::mutex> hold(detail::process.locks.contexts);
    if (known_id() == detail::context_id::none)
      id_.store(detail::enter_context(*this), std::memory_order_release);
    return known_id();
  }

  // Whether work could run here and now as if it had been posted, though this is not the context.
  virtual bool is_running_here() const noexcept { return false; }

  // Null if the timer thread is to serve its timers.
  virtual timer_scheduler* timekeeper() noexcept { return nullptr; }
  virtual void end_timers() noexcept {}

  std::atomic<detail::context_id> id_{detail::context_id::none}; // Until it is first a context.
};

namespace detail {
struct scheduler_access {
  static context_id id(scheduler& of) { return of.own_id(); }
  static timer_scheduler* timekeeper(scheduler& of) noexcept { return of.timekeeper(); }
  static bool is_running_here(const scheduler& of) noexcept { return of.is_running_here(); }
};
} // namespace detail

// Refers to a context, and may outlive it.
class context_handle {
public:
  // Refers to none.
  context_handle() = default;

  // The calling thread's context, if it has one.
  static context_handle current() noexcept { return context_handle(detail::this_thread.context); }

  // Resumes a function as a finishing task would: on the context, or here if there is none. If the
  // context is gone, the function is abandoned.
  void resume(continuation next) const noexcept { detail::wake({next, id_}); }

private:
  explicit context_handle(detail::context_id id) noexcept : id_(id) {}

  detail::context_id id_ = detail::context_id::none;
};

struct forbid_blocking_t {
  explicit forbid_blocking_t() = default;
};
inline constexpr forbid_blocking_t forbid_blocking{};

// Makes a scheduler the calling thread's context until the end of the scope.
class scheduler_scope {
public:
  explicit scheduler_scope(scheduler& context)
      : context_(detail::this_thread.context, detail::scheduler_access::id(context)) {}
  // Blocking on an unfinished task then throws deadlock_error, as it does on an event_loop.
  scheduler_scope(scheduler& context, forbid_blocking_t) : scheduler_scope(context) {
    detail::this_thread.must_not_block = true;
  }

private:
  detail::scoped_value<detail::context_id> context_;
  detail::scoped_value<bool> blocking_{detail::this_thread.must_not_block,
                                       detail::this_thread.must_not_block};
};

} // namespace movenext
#endif
