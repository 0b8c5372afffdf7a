// Waking whoever waits for something. There is one context, which is the loop if there is one.
#pragma once

#include <movenext/detail/thread_state.hpp>
#include <movenext/errors.hpp>
#include <movenext/port/bare/queue.hpp>
#include <movenext/port/mutex.hpp>

#include <chrono>

namespace movenext::detail {

using clock = std::chrono::steady_clock; // Only for its types.
inline constexpr clock::time_point never = clock::time_point::max();

struct alignas(8) waiter {
  continuation resume;
  context_id context;
};

// With no loop, the function runs in the handler, as it might on another thread.
MOVENEXT_NOINLINE inline void call_continuation(void (*function)(void*), void* argument) {
  if (!is_interrupting()) return function(argument);
  if (const auto post = post_to_loop) return post({function, argument});
  const std::uintptr_t outer = running_in;
  const scoped_value<registration*> registering(this_thread.registering, nullptr);
  const scoped_value<const error_ptr*> preparation(abandonment_reason, nullptr);
  running_in = processor::active_interrupt();
  function(argument);
  running_in = outer;
}

// A function resumes inside the call, unless enough others have that the stack might run out.
MOVENEXT_NOINLINE inline void wake(const waiter& woken) noexcept {
  constexpr unsigned always_allowed = 2;
  constexpr std::uintptr_t stack_allowance = 256 * sizeof(void*);
  if (woken.context == context_id::any || is_interrupting()) return woken.resume();
  if (this_thread.depth == 0) this_thread.counted_at = stack_position();
  const bool is_deep = this_thread.depth >= always_allowed &&
                       this_thread.counted_at - stack_position() > stack_allowance;
  if (post_to_loop && (this_thread.hand_off || is_deep)) return post_to_loop(woken.resume);
  if (this_thread.hand_off) return this_thread.hand_off(woken.resume);
  const scoped_value depth(this_thread.depth, this_thread.depth + 1);
  woken.resume();
}
inline void wake_now(const waiter& woken) noexcept { wake(woken); }

// The one function that is woken in its scope resumes after that.
class abandonment_batch {
public:
  abandonment_batch() noexcept : outer_(swap_in(this_thread.hand_off, &keep)) {}
  abandonment_batch(const abandonment_batch&) = delete;
  abandonment_batch& operator=(const abandonment_batch&) = delete;
  ~abandonment_batch() {
    this_thread.hand_off = outer_;
    if (kept) wake({swap_in(kept, continuation()), context_id::none});
  }

private:
  static void keep(continuation work) noexcept { kept = work; }

  static inline continuation kept;
  void (*outer_)(continuation);
};

// Thumb-1 has no tail calls, so none may go uncounted.
constexpr bool may_jump_to(const waiter&) noexcept { return false; }

// Chains are short, since each link takes memory.
inline void dispose(continuation destroy) noexcept { destroy(); }
constexpr bool is_too_deep(const trampoline&) noexcept { return false; }
inline bool try_postpone(postponed_list&, waiter) noexcept { return false; }

// What only threads and simulations need.

struct does_nothing {
  does_nothing() noexcept {} // NOLINT(modernize-use-equals-default): no variable of it is unused.
};
using resumption_scope = does_nothing;
using hidden_exceptions = does_nothing;

inline mutex& backtraces_lock() noexcept {
  static mutex lock;
  return lock;
}

struct wait_note {
  static void begin(continuation) noexcept {}
  static void end() noexcept {}
};
inline constexpr bool simulating = false;

constexpr bool timer_thread_is_put_off() noexcept { return false; }
constexpr bool timers_lack_thread() noexcept { return false; }
inline void rescue_timers(clock::time_point) noexcept {}
inline void rescue_overdue_timers() noexcept {}

} // namespace movenext::detail
