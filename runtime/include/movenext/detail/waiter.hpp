// Waking whoever waits for something: on their context, and without piling up on the stack.
#pragma once

#include <movenext/scheduler.hpp>

namespace movenext::detail {

// Lives in the awaiter, so waiting allocates nothing. It must stay in place until it is woken.
struct waiter {
  // A waiter that is its own continuation's argument runs only the runtime's bookkeeping.
  bool is_relay() const noexcept { return resume.argument() == this; }

  continuation resume;
  union {
    scheduler* context; // Where to resume, or null for wherever it is woken.
    waiter* next;       // Once woken: the link in the thread's queue of deferred resumptions.
  };
};

inline constexpr unsigned max_resumption_depth = 16;

// Runs the resumptions that this thread has put off.
inline void run_deferred() {
  while (waiter* first = this_thread.first_deferred) {
    this_thread.first_deferred = first->next;
    first->resume();
  }
}

MOVENEXT_COLD inline void defer(waiter& woken) noexcept {
  woken.next = nullptr;
  (this_thread.first_deferred ? this_thread.last_deferred->next : this_thread.first_deferred) =
      &woken;
  this_thread.last_deferred = &woken;
}

MOVENEXT_INLINE bool is_elsewhere(const scheduler* context) noexcept {
  return MOVENEXT_UNLIKELY(context) && context != this_thread.context;
}

MOVENEXT_INLINE std::uintptr_t stack_position() noexcept {
#if defined(__clang__) && defined(__x86_64__) && defined(__LP64__)
  std::uintptr_t position; // For the builtin, Clang would keep a frame pointer.
  asm volatile("mov {%%rsp, %0|%0, rsp}" : "=r"(position));
  return position;
#else
  return reinterpret_cast<std::uintptr_t>(__builtin_dwarf_cfa());
#endif
}

MOVENEXT_INLINE void wake(waiter& woken) noexcept {
  if (is_elsewhere(woken.context)) return woken.context->post(woken.resume);
  const unsigned depth = this_thread.depth;
  if (MOVENEXT_UNLIKELY(depth >= max_resumption_depth)) return defer(woken);
  this_thread.depth = depth + 1;
  const std::uintptr_t outer = swap_in(this_thread.counted_at, stack_position());
  woken.resume();
  if (MOVENEXT_UNLIKELY(this_thread.first_deferred) && depth == 0) run_deferred();
  this_thread.counted_at = outer;
  this_thread.depth = depth;
}

MOVENEXT_NOINLINE inline void call_wake(waiter& woken) noexcept { wake(woken); }

// Whether a resumption may end by calling this waiter. An optimiser makes such a call a jump, which
// takes no stack and so need not be counted. Where it stays a call, the stack soon shows it.
MOVENEXT_INLINE bool may_jump_to(const waiter& woken) noexcept {
  constexpr std::uintptr_t uncounted_bytes = 512;
  return !is_elsewhere(woken.context) &&
         MOVENEXT_LIKELY(this_thread.counted_at - stack_position() <= uncounted_bytes);
}

MOVENEXT_INLINE void wake_last(waiter* woken) {
  if (woken) may_jump_to(*woken) ? woken->resume() : call_wake(*woken);
}

} // namespace movenext::detail
