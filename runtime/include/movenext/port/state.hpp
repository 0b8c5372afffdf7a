// Defines variables of which there is one for the process or for each thread, however many shared
// libraries hold a copy of the runtime. The first two macros are for the namespace `process_wide`,
// and the other two for a function that is MOVENEXT_SHARED. cmake/link.flags has a program export
// both kinds to the plug-ins that it loads.
#pragma once

#include <movenext/port/config.hpp>

#if defined(MOVENEXT_BARE_METAL)
#define MOVENEXT_PER_PROCESS(type, name, ...) inline type name = __VA_ARGS__
#define MOVENEXT_PER_THREAD MOVENEXT_PER_PROCESS
#define MOVENEXT_STATIC_PER_PROCESS(type, name, ...) static type name = __VA_ARGS__
#define MOVENEXT_STATIC_PER_THREAD MOVENEXT_STATIC_PER_PROCESS
#elif defined(_WIN32)
#include <movenext/port/windows/state.hpp>
#else
#define MOVENEXT_PER_PROCESS(type, name, ...) MOVENEXT_SHARED inline type name = __VA_ARGS__
#define MOVENEXT_PER_THREAD(type, name, ...)                                                       \
  MOVENEXT_SHARED inline thread_local type name = __VA_ARGS__
#define MOVENEXT_STATIC_PER_PROCESS(type, name, ...) static type name = __VA_ARGS__
#define MOVENEXT_STATIC_PER_THREAD(type, name, ...) static thread_local type name = __VA_ARGS__
#endif

#if !defined(MOVENEXT_HAS_THREAD_EXIT) && !defined(MOVENEXT_BARE_METAL)
namespace movenext::detail {

// Has the calling thread call `Function` as it ends, once however often it asks.
template <void (*Function)() noexcept> MOVENEXT_SHARED void at_thread_exit() noexcept {
  static thread_local const struct caller {
    ~caller() { Function(); }
  } instance;
}

} // namespace movenext::detail
#endif
