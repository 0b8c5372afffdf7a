// What comes first in the function behind a continuation. Nearly always that is one test. If the
// thread has anything to see to, a shared function does so, and then calls it again, *prepared*.
#pragma once

#include <movenext/detail/outcome.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/port/locals.hpp>

#include <cstdint>

namespace movenext::detail {

// What a function is to end with at its await, instead of going on. Mostly it holds nothing.
using interruption = bare_outcome;

struct preparation {
  interruption given;
  bool is_thrown; // Handlers may see it: it is the failure to pause, and no abandonment.
};

inline namespace process_wide {
MOVENEXT_PER_THREAD(preparation, prepared, {});
}

// Stands in `abandonment_reason` for the one call that is prepared.
MOVENEXT_INLINE const error_ptr* prepared_mark() noexcept {
  return reinterpret_cast<const error_ptr*>(1); // NOLINT(performance-no-int-to-ptr)
}

// Must be followed at once by the call.
MOVENEXT_INLINE void prepare([[maybe_unused]] preparation next = {}) noexcept {
#if !defined(MOVENEXT_STATIC_ERRORS)
  prepared = next;
#endif
  abandonment_reason = prepared_mark();
}

MOVENEXT_INLINE interruption take_preparation() noexcept {
  abandonment_reason = nullptr;
#if defined(MOVENEXT_STATIC_ERRORS)
  return {}; // No context can go, and no awaiter can throw.
#else
  return prepared.given;
#endif
}

// Not zero if the thread has async_local values or a registration.
MOVENEXT_INLINE std::uintptr_t has_scoped_state() noexcept {
  return reinterpret_cast<std::uintptr_t>(this_thread.locals) |
         reinterpret_cast<std::uintptr_t>(this_thread.registering);
}

// Returns false if the call has to go through `resume_with_care`.
MOVENEXT_INLINE bool try_enter(interruption& found) noexcept {
  if (MOVENEXT_LIKELY(!(has_scoped_state() | reinterpret_cast<std::uintptr_t>(abandonment_reason))))
    return true;
  if (abandonment_reason != prepared_mark()) return false;
  found = take_preparation();
  return true;
}

// A cancellation counts as seen, so that it does not pass for an exception that has escaped.
MOVENEXT_COLD inline interruption abandonment_by(const error_ptr& reason) noexcept {
  const holds kind = is_cancellation(reason) ? holds::observed_error : holds::error;
  return {bare_error(error_ptr(reason)).bits, kind};
}

MOVENEXT_NOINLINE inline void resume_with_care(continuation::function_type function, void* frame) {
  const bool installed = take_installed_mark();
  registration* record = this_thread.registering;
  if (record && record->resume.argument() == frame && record->resume.function() == function &&
      !record->called) {
    record->called = true;
    return;
  }
  ambient* resumer = installed ? nullptr : exchange_locals(nullptr);
  const error_ptr* const reason = take_abandonment_reason();
  prepare({reason ? abandonment_by(*reason) : interruption{}, false});
  function(frame);
  install(resumer);
}

// The function behind the continuation of anything but a task's machine.
template <class Frame> void resume(void* frame) {
  [[maybe_unused]] const Frame* const kind = nullptr; // The gdb scripts find the type by this name.
  interruption found{};
  if (!try_enter(found)) return resume_with_care(&resume<Frame>, frame);
  Frame::run(frame, found);
  install(nullptr);
}

} // namespace movenext::detail
