// Waking whoever waits for something: on their own context, without piling up on the stack, and
// only to abandon them if that context is gone.
#pragma once

#include <movenext/detail/call_virtual.hpp>
#include <movenext/detail/context_table.hpp>
#include <movenext/detail/trampoline.hpp>
#include <movenext/errors.hpp>
#include <movenext/port/exception_state.hpp>

#include <exception>
#include <mutex>

namespace movenext::detail {

inline void run_deferred() noexcept;

// The scope of a call that may resume functions. The outermost runs those that were deferred.
class resumption_scope {
public:
  resumption_scope() noexcept : is_outermost_(!this_thread.resumptions.origin) {
    if (is_outermost_) this_thread.resumptions.origin = stack_position();
  }
  resumption_scope(const resumption_scope&) = delete;
  resumption_scope& operator=(const resumption_scope&) = delete;
  ~resumption_scope() {
    if (!is_outermost_) return;
    if (MOVENEXT_UNLIKELY(this_thread.resumptions.waiting.first)) run_deferred();
    this_thread.resumptions.origin = 0;
  }

private:
  bool is_outermost_;
};

// No function may resume inside another's abandonment, which holds up the rest of its context's.
MOVENEXT_INLINE bool must_defer() noexcept {
  return is_too_deep(this_thread.resumptions) || MOVENEXT_UNLIKELY(is_ghost(this_thread.context));
}

// The functions of one context may share data without a lock, so one thread abandons them all.
struct abandonment : thread_note {
  // Returns false if another call has taken the work over.
  bool begin(continuation work) noexcept {
    const std::lock_guard<std::mutex> hold(process.locks.notes);
    intrusive_list<thread_note>& others = process.abandoning_threads;
    for (thread_note* other = others.front(); other; other = others.after(*other))
      if (other->context == context &&
          try_postpone(static_cast<abandonment*>(other)->waiting, {work, context}))
        return false;
    others.push_front(*this);
    return true;
  }

  // Gives nothing at the end.
  continuation next() noexcept {
    const std::lock_guard<std::mutex> hold(process.locks.notes);
    if (waiting.first) return take_first(waiting).resume;
    unlink();
    return {};
  }

  postponed_list waiting;
};

// In its scope nobody resumes. Those who wait for abandoned functions do so at its end.
class abandonment_batch {
public:
  abandonment_batch() noexcept : outer_(swap_in(this_thread.context, ghost_of({}))) {}
  abandonment_batch(const abandonment_batch&) = delete;
  abandonment_batch& operator=(const abandonment_batch&) = delete;
  ~abandonment_batch() {
    this_thread.context = outer_;
    if (!must_defer() && !is_unwinding()) run_deferred();
  }

private:
  resumption_scope scope_;
  context_id outer_;
};

// Calls `work` only so that its function ends, with `reason` as its outcome; see `turn::abandons`.
MOVENEXT_COLD inline void
abandon_in(context_id gone, continuation work,
           const std::exception_ptr& reason = cancellation_error()) noexcept {
  abandonment own;
  own.context = ghost_of(gone);
  if (!own.begin(work)) return;
  const abandonment_batch batch;
  for (; work; work = own.next()) {
    thread_state& thread = this_thread;
    const scoped_value context(thread.context, own.context);
    const scoped_value abandoning(abandonment_reason, &reason);
    const scoped_value<registration*> registering(thread.registering, nullptr);
    const scoped_value<std::uintptr_t> no_jump(thread.counted_at, 0);
    const hidden_exceptions hidden;
    work();
  }
}

// Returns false if the context is gone.
inline bool try_post(context_id context, continuation work) {
  const auto post = [&](post_target* owner) {
    if (owner) call_virtual(*owner, &post_target::post, work);
    return owner != nullptr;
  };
  return context == this_thread.context ? post(own_scheduler())
                                        : post(context_visit(context).owner());
}

// For a caller that has nobody to throw to. A function whose context keeps refusing it, as for want
// of memory, cannot run anywhere else, and so fails.
template <class = void>
MOVENEXT_NOINLINE void post_or_abandon(context_id context, continuation work) noexcept {
  std::exception_ptr refusal;
  for (int attempts = 4; attempts > 0; --attempts) {
    if (refusal) sleep_nanoseconds(1'000'000);
    MOVENEXT_TRY { return try_post(context, work) ? void() : abandon_in(context, work); }
    MOVENEXT_CATCH_ALL { refusal = std::current_exception(); }
  }
  abandon_in(context, work, refusal);
}

MOVENEXT_INLINE void call_counted(continuation work) noexcept {
  const scoped_value depth(this_thread.depth, this_thread.depth + 1);
  const scoped_value counted_at(this_thread.counted_at, stack_position());
  work();
}

MOVENEXT_COLD inline bool try_hand_off(continuation work) noexcept {
  MOVENEXT_TRY {
    this_thread.hand_off(work);
    return true;
  }
  MOVENEXT_CATCH_ALL { return false; }
}

// A function with no context has no queue to wait in, so it runs here, and sees neither this
// thread's context nor its exceptions.
inline void wake_now(const waiter& woken) noexcept {
  thread_state& thread = this_thread;
  const context_id home = woken.context;
  if (home == context_id::any) return call_counted(woken.resume);
  if (home == context_id::none) {
    if (thread.hand_off && try_hand_off(woken.resume)) return;
  } else if (home != thread.context || is_ghost(home) || thread.hand_off || is_unwinding()) {
    return post_or_abandon(home, woken.resume);
  }
  const scoped_value context(thread.context, home);
  const hidden_exceptions hidden;
  call_counted(woken.resume);
}

// Runs the resumptions that this thread has put off.
inline void run_deferred() noexcept {
  postponed_list& waiting = this_thread.resumptions.waiting;
  const scoped_value<const std::exception_ptr*> others(abandonment_reason, nullptr);
  while (waiting.first) wake_now(take_first(waiting));
}

// A waiter lives in the awaiter, so waiting allocates nothing. It must stay in place until this.
template <class = void> MOVENEXT_NOINLINE void wake(const waiter& woken) noexcept {
  const bool can_outlast_unwinding =
      this_thread.resumptions.origin && woken.context == context_id::none;
  if (MOVENEXT_UNLIKELY(must_defer() || (can_outlast_unwinding && is_unwinding())) &&
      try_postpone(this_thread.resumptions.waiting, woken))
    return;
  const resumption_scope scope;
  wake_now(woken);
}

// Whether a resumption may end by calling this waiter. An optimiser makes such a call a jump, which
// takes no stack and so need not be counted. Where it stays a call, the stack soon shows it.
MOVENEXT_INLINE bool may_jump_to(const waiter& woken) noexcept {
  constexpr std::uintptr_t uncounted_bytes = 512;
  return MOVENEXT_LIKELY(woken.context == this_thread.context) &&
         MOVENEXT_LIKELY(this_thread.counted_at - stack_position() <= uncounted_bytes);
}

} // namespace movenext::detail
