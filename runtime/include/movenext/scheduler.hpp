#pragma once

#include <movenext/continuation.hpp>
#include <movenext/detail/thread_state.hpp>

#include <utility>

namespace movenext {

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

  // Leads from a built-in context to its detail::stand_in, and back.
  virtual scheduler* counterpart() noexcept { return this; }
};

// Makes a scheduler the calling thread's context until the end of the scope.
class scheduler_scope {
public:
  explicit scheduler_scope(scheduler& context) noexcept
      : outer_(std::exchange(detail::this_thread.context, context.counterpart())) {}
  scheduler_scope(const scheduler_scope&) = delete;
  scheduler_scope& operator=(const scheduler_scope&) = delete;
  ~scheduler_scope() { detail::this_thread.context = outer_; }

private:
  scheduler* outer_;
};

} // namespace movenext
