// What the runtime knows about the calling thread. It is constant-initialised and trivially
// destructible, so reading it needs no guard.
#pragma once

#include <movenext/continuation.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/port/state.hpp>

#include <cstddef>
#include <cstdint>

namespace movenext {
class scheduler;
}

namespace movenext::detail {

struct ambient;
struct exception_state;
struct postponed;

// Names one scheduler, for ever; see context_table.hpp.
enum class context_id : std::uint64_t { // NOLINT(performance-enum-size)
  none = 0,
  any = 1, // In a waiter that runs only the runtime's bookkeeping, wherever it is woken.
};

// An `on_completed` call in progress. If it calls the continuation itself, that is only noted here,
// and the function goes on in a loop once `on_completed` has returned.
struct registration {
  continuation resume;
  bool called = false;
};

// Calls that wait their turn, oldest first; see trampoline.hpp.
struct postponed_list {
  postponed* first = nullptr;
  postponed* last = nullptr;
};

// Calls of one kind that are nested on this stack, and those that found too little of it left.
struct trampoline {
  std::uintptr_t origin = 0; // Where the outermost began, or zero outside any.
  postponed_list waiting;
};

// A type of its own, so that the compiler knows that writing one changes nothing of the user's.
enum class reference_count : std::size_t {};

#if defined(MOVENEXT_BARE_METAL)
// There are no contexts or async_local values, so that every test for them folds away.
struct thread_state {
  static constexpr context_id context = context_id::none;
  static constexpr ambient* locals = nullptr;
  registration* registering = nullptr;
  void (*hand_off)(continuation) = nullptr; // Where there is a loop, that stands in.
  unsigned depth = 0;
  bool must_not_block = false;
  // Only a program that uses these has them.
  static inline std::uintptr_t counted_at = 0; // Where the outermost of `depth` began on the stack.
  static inline trampoline resumptions;
};
#else
struct thread_state {
  context_id context = context_id::none;
  ambient* locals = nullptr; // The async_local values in force; owns one reference.
  registration* registering = nullptr;
  reference_count owed{}; // References to `locals` that its count does not show yet.
  // Where the innermost of the resumptions that `depth` counts began on the stack.
  std::uintptr_t counted_at = 0;
  unsigned depth = 0;            // Resumptions nested on this stack by completing tasks.
  bool locals_installed = false; // `locals` already belongs to the function about to resume.
  bool must_not_block = false;
  bool serves_exit = false;     // It is destroying static objects, or works for the one that is.
  scheduler* pumping = nullptr; // The event_loop that the thread is running.
  // Set while no function may resume on this stack: where those go that have no context.
  void (*hand_off)(continuation) = nullptr;
  trampoline resumptions, disposals;
  exception_state* exceptions = nullptr;          // Null until it is first needed.
  std::uintptr_t stack_bottom = 0, stack_top = 0; // The same.
};
#endif

inline namespace process_wide {
MOVENEXT_PER_THREAD(thread_state, this_thread, {});
// Set while a continuation is called only to end its function: what that is to fail with. Every
// resumption tests it, which takes GCC fewer registers than it would for a field.
MOVENEXT_PER_THREAD(const error_ptr*, abandonment_reason, nullptr);
} // namespace process_wide

// The first test in any continuation that may be posted to a context. Null if it is to run.
inline const error_ptr* take_abandonment_reason() noexcept {
  return swap_in(abandonment_reason, nullptr);
}

// Gives one field of the thread's state another value until the end of the scope.
template <class T> class scoped_value {
public:
  scoped_value(T& field, T value) noexcept : field_(field), outer_(field) { field = value; }
  scoped_value(const scoped_value&) = delete;
  scoped_value& operator=(const scoped_value&) = delete;
  ~scoped_value() { field_ = outer_; }

private:
  T& field_;
  T outer_;
};

} // namespace movenext::detail
