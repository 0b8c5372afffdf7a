#pragma once

#include <movenext/continuation.hpp>
#include <movenext/detail/thread_state.hpp>

#include <utility>

namespace movenext {

namespace detail {
class stand_in;
}

// A place where continuations run. Derive from it for a UI or game loop.
class MOVENEXT_SHARED scheduler {
public:
  virtual ~scheduler() = default;

  // Arranges for `work` to be called once. May be called from any thread.
  virtual void post(continuation work) = 0;

  // The calling thread's context, or null.
  static scheduler* current() noexcept {
    scheduler* const context = detail::this_thread.context;
    return context ? context->counterpart() : nullptr;
  }

private:
  friend class scheduler_scope;
  friend detail::stand_in;

  // Whether work could run here and now as if it had been posted, though this is not the context.
  virtual bool is_running_here() const noexcept { return false; }

  // Leads from a built-in context to its detail::stand_in, and back.
  virtual scheduler* counterpart() noexcept { return this; }
};

struct forbid_blocking_t {
  explicit forbid_blocking_t() = default;
};
inline constexpr forbid_blocking_t forbid_blocking{};

// Makes a scheduler the calling thread's context until the end of the scope.
class scheduler_scope {
public:
  explicit scheduler_scope(scheduler& context) noexcept
      : outer_(std::exchange(detail::this_thread.context, context.counterpart())) {}
  // Blocking on an unfinished task then throws deadlock_error, as it does on an event_loop.
  scheduler_scope(scheduler& context, forbid_blocking_t) noexcept : scheduler_scope(context) {
    detail::this_thread.pumping = detail::this_thread.context;
  }
  scheduler_scope(const scheduler_scope&) = delete;
  scheduler_scope& operator=(const scheduler_scope&) = delete;
  ~scheduler_scope() {
    detail::this_thread.context = outer_;
    detail::this_thread.pumping = outer_pumping_;
  }

private:
  scheduler* outer_;
  scheduler* outer_pumping_ = detail::this_thread.pumping;
};

} // namespace movenext
