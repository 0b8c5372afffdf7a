// What the runtime knows about the calling thread. It is constant-initialised and trivially
// destructible, so reading it needs no guard.
#pragma once

#include <movenext/continuation.hpp>
#include <movenext/detail/config.hpp>

#include <cstddef>
#include <cstdint>
#include <exception>

namespace movenext {
class scheduler;
}

namespace movenext::detail {

struct ambient;
struct waiter;

// An `on_completed` call in progress. If it calls the continuation itself, that is only noted here,
// and the function goes on in a loop once `on_completed` has returned.
struct registration {
  continuation resume;
  bool called = false;
};

// A type of its own, so that the compiler knows that writing one changes nothing of the user's.
enum class reference_count : std::size_t {};

struct thread_state {
  scheduler* context = nullptr;
  ambient* locals = nullptr; // The async_local values in force; owns one reference.
  registration* registering = nullptr;
  // Set while a continuation is called only to end its function: what that is to fail with.
  const std::exception_ptr* abandoning = nullptr;
  reference_count owed{};           // References to `locals` that its count does not show yet.
  scheduler* pumping = nullptr;     // The loop that the thread is running, and must not block.
  waiter* first_deferred = nullptr; // Resumptions put off because `depth` reached its limit.
  waiter* last_deferred = nullptr;
  std::uintptr_t counted_at =
      0; // Where the innermost of those that `depth` counts began on the stack.
  std::int64_t next_delay = 0;   // When a `delay` that began here is due, in ticks of the clock.
  unsigned depth = 0;            // Resumptions nested on this stack by completing tasks.
  bool is_prepared = false;      // `resume_with_care` is the caller.
  bool locals_installed = false; // `locals` already belongs to the function about to resume.
};

MOVENEXT_SHARED inline thread_local thread_state this_thread;

} // namespace movenext::detail
