// The runtime's exception types, and the handlers for exceptions that nobody catches.
#pragma once

#include <movenext/detail/config.hpp>

#include <cstdio>
#include <exception>
#include <functional>
#include <mutex>
#include <stdexcept>
#include <utility>

namespace movenext {

struct MOVENEXT_SHARED operation_canceled : std::runtime_error {
  operation_canceled() : std::runtime_error("the operation was canceled") {}
};

struct MOVENEXT_SHARED deadlock_error : std::logic_error {
  deadlock_error()
      : std::logic_error("blocking on an unfinished task would stall this thread's event_loop") {}
};

using exception_handler = std::function<void(std::exception_ptr)>;

namespace detail {

struct exception_handlers {
  std::mutex lock;
  exception_handler unhandled, unobserved;
};

// Never destroyed: tasks may end while the process exits.
MOVENEXT_SHARED inline exception_handlers& handlers() {
  static auto* const instance = new exception_handlers;
  return *instance;
}

inline exception_handler copy_of(const exception_handler& handler) {
  const std::lock_guard<std::mutex> hold(handlers().lock);
  return handler;
}

inline exception_handler replace(exception_handler& handler, exception_handler replacement) {
  const std::lock_guard<std::mutex> hold(handlers().lock);
  return std::exchange(handler, std::move(replacement));
}

inline bool is_cancellation([[maybe_unused]] const std::exception_ptr& error) noexcept {
#if defined(__cpp_exceptions)
  try {
    std::rethrow_exception(error);
  } catch (const operation_canceled&) {
    return true;
  } catch (...) {
    return false;
  }
#else
  return false;
#endif
}

inline void print(const char* heading, [[maybe_unused]] const std::exception_ptr& error) noexcept {
#if defined(__cpp_exceptions)
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    std::fprintf(stderr, "movenext: %s: %s\n", heading, known.what());
  } catch (...) {
    std::fprintf(stderr, "movenext: %s, not derived from std::exception\n", heading);
  }
#else
  std::fprintf(stderr, "movenext: %s\n", heading);
#endif
}

MOVENEXT_COLD inline void report_unhandled(const std::exception_ptr& error) noexcept {
  if (const exception_handler handler = copy_of(handlers().unhandled)) return handler(error);
  print("unhandled exception in an async void function", error);
  std::terminate();
}

MOVENEXT_COLD inline void report_unobserved(const std::exception_ptr& error) noexcept {
  if (is_cancellation(error)) return;
  if (const exception_handler handler = copy_of(handlers().unobserved)) return handler(error);
  print("unobserved exception in a dropped task", error);
}

} // namespace detail

// Each returns the handler it replaces. An empty handler selects the default.
inline exception_handler set_unhandled_exception_handler(exception_handler handler) {
  return detail::replace(detail::handlers().unhandled, std::move(handler));
}
inline exception_handler set_unobserved_exception_handler(exception_handler handler) {
  return detail::replace(detail::handlers().unobserved, std::move(handler));
}

} // namespace movenext
