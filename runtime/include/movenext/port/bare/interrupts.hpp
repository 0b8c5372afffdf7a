// Interrupts take the place of threads. The runtime's structures belong to the code that they
// interrupt. So a handler only stores a result, and leaves the rest in the loop's queue.
#pragma once

#include <movenext/port/config.hpp>

#define MOVENEXT_OPTIONAL __attribute__((weak))

#if defined(MOVENEXT_HAS_SYSTEM)
#include <movenext/port/bare/on_host.hpp>
#define MOVENEXT_OPTIONAL_ON_HOST MOVENEXT_OPTIONAL
#else
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#include <movenext/port/bare/cortex_m.hpp>
#else
#include <movenext/port/bare/other_processor.hpp>
#endif
#define MOVENEXT_OPTIONAL_ON_HOST
// The compiler refers to two symbols for the runtime's sake, and these make the references weak.
// A firmware's own startup code seldom defines the first, with which a global channel's destructor
// is registered. The library's definition of the second links `malloc`.
namespace movenext::detail {
extern void* dso_handle asm("__dso_handle") __attribute__((weak, visibility("hidden")));
void pure_virtual() asm("__cxa_pure_virtual") __attribute__((weak));
[[gnu::used]] static void** const dso_handle_use = &dso_handle;
[[gnu::used]] static void (*const pure_virtual_use)() = &pure_virtual;
} // namespace movenext::detail
#endif

#include <cstdint>

namespace movenext {

// Masks interrupts until the end of the scope. Such scopes may nest.
class interrupt_lock {
public:
  MOVENEXT_INLINE interrupt_lock() noexcept : before_(detail::processor::mask_interrupts()) {}
  interrupt_lock(const interrupt_lock&) = delete;
  interrupt_lock& operator=(const interrupt_lock&) = delete;
  MOVENEXT_INLINE ~interrupt_lock() { detail::processor::restore_interrupts(before_); }

private:
  detail::processor::mask_state before_;
};

namespace detail {

// The handler in which functions are running, or zero if that is none.
inline volatile std::uintptr_t running_in = 0;

// Whether the caller may have interrupted the runtime.
MOVENEXT_INLINE bool is_interrupting() noexcept {
  return processor::active_interrupt() != running_in;
}

// Calls a continuation, now or through the loop. It is defined in waking.hpp.
inline void call_continuation(void (*function)(void*), void* argument);

} // namespace detail
} // namespace movenext
