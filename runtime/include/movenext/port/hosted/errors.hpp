// Making and telling exceptions apart, and the handlers for those that nobody catches.
#pragma once

#include <movenext/detail/context_table.hpp>
#include <movenext/detail/error_types.hpp>
#include <movenext/port/config.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <new>
#include <stdexcept>
#include <utility>

namespace movenext {

using exception_handler = std::function<void(std::exception_ptr)>;

namespace detail {

// Throws an Error, or prints it and aborts in a build without exceptions.
template <class Error, class... Arguments>
[[noreturn]] MOVENEXT_COLD void fail(Arguments... arguments) {
#if defined(__cpp_exceptions)
  throw Error(arguments...);
#else
  std::fprintf(stderr, "movenext: %s\n", Error(arguments...).what());
  std::abort();
#endif
}

// It is constant-initialised and never destroyed: tasks may end while the process exits.
class handler_slot {
public:
  // Returns false if there is no handler.
  bool call(const std::exception_ptr& error) noexcept {
    // Acquire: the function publishes the storage.
    const auto through = call_.load(std::memory_order_acquire);
    return through && through(*this, error);
  }

  // A template, so that only a file that sets a handler compiles what holds and calls one.
  template <class Handler> Handler replace(Handler replacement) {
    // Shared, so that calling one takes no memory.
    using pointer = std::shared_ptr<const Handler>;
    static_assert(sizeof(pointer) <= sizeof storage_);
    pointer other;
    if (replacement) other = std::make_shared<const Handler>(std::move(replacement));
    {
      const std::lock_guard<std::mutex> hold(process.locks.handlers);
      if (!call_.load(std::memory_order_relaxed)) ::new (place{storage_}) pointer;
      held<pointer>().swap(other);
      call_.store(&call_held<pointer>, std::memory_order_release);
    }
    return other ? *other : Handler();
  }

private:
  template <class Pointer> Pointer& held() noexcept {
    return *std::launder(reinterpret_cast<Pointer*>(storage_));
  }

  template <class Pointer>
  static bool call_held(handler_slot& slot, const std::exception_ptr& error) noexcept {
    std::unique_lock<std::mutex> hold(process.locks.handlers);
    const Pointer handler = slot.held<Pointer>();
    hold.unlock();
    if (handler) (*handler)(error);
    return handler != nullptr;
  }

  std::atomic<bool (*)(handler_slot&, const std::exception_ptr&) noexcept> call_{nullptr};
  alignas(void*) unsigned char storage_[2 * sizeof(void*)] = {};
};

inline namespace process_wide {
MOVENEXT_PER_PROCESS(handler_slot, unhandled_handler, {});
MOVENEXT_PER_PROCESS(handler_slot, unobserved_handler, {});
} // namespace process_wide

// An Error, or else the exception that making one threw.
template <class Error, class... Arguments>
MOVENEXT_COLD std::exception_ptr make_error(Arguments... arguments) noexcept {
  MOVENEXT_TRY { return std::make_exception_ptr(Error(arguments...)); }
  MOVENEXT_CATCH_ALL { return std::current_exception(); }
}

// Checks an exception that a user hands in.
inline std::exception_ptr non_null(std::exception_ptr error) {
#if defined(__cpp_exceptions) // Otherwise std::make_exception_ptr itself may give null.
  if (!error) fail<std::invalid_argument>("the exception_ptr is null");
#endif
  return error;
}

// The runtime's cancellations share one exception, which is never destroyed, so that making one
// allocates nothing and recognising one throws nothing.
MOVENEXT_SHARED MOVENEXT_NOINLINE inline std::exception_ptr cancellation_error() noexcept {
  MOVENEXT_TRY {
    MOVENEXT_STATIC_PER_PROCESS(
        const std::exception_ptr* const, shared,
        new std::exception_ptr(std::make_exception_ptr(operation_canceled())));
    return *shared;
  }
  MOVENEXT_CATCH_ALL { return std::current_exception(); }
}

template <class Error> bool is_error([[maybe_unused]] const std::exception_ptr& error) noexcept {
#if defined(__cpp_exceptions)
  try {
    std::rethrow_exception(error);
  } catch (const Error&) {
    return true;
  } catch (...) {
    return false;
  }
#else
  return false;
#endif
}

MOVENEXT_NOINLINE inline bool is_cancellation(const std::exception_ptr& error) noexcept {
  return error == cancellation_error() || is_error<operation_canceled>(error);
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

// Throws a task's exception, or aborts in a build without exceptions.
[[noreturn]] MOVENEXT_INLINE void rethrow([[maybe_unused]] const std::exception_ptr& error) {
#if defined(__cpp_exceptions)
  std::rethrow_exception(error);
#else
  fail<std::logic_error>("took the result of a faulted or canceled task without exceptions");
#endif
}

MOVENEXT_COLD inline void report_unhandled(const std::exception_ptr& error) noexcept {
  if (unhandled_handler.call(error)) return;
  if (is_cancellation(error)) return; // As when a slot waits for a sender that is then deleted.
  print("unhandled exception in an async void function", error);
  std::terminate();
}

inline namespace process_wide {
// The member functions whose object is gone, and whose locals this thread is destroying.
MOVENEXT_PER_THREAD(unsigned, ending_orphans, 0);
} // namespace process_wide

inline bool is_abandoning() noexcept { return ending_orphans || is_ghost(this_thread.context); }

MOVENEXT_COLD inline void report_unobserved(const std::exception_ptr& error) noexcept {
  if (is_cancellation(error)) return;
  // What an abandoned function was waiting for is often torn down along with its context or
  // its object.
  if (is_abandoning() && (is_error<broken_promise>(error) || is_error<channel_closed>(error)))
    return;
  if (unobserved_handler.call(error)) return;
  print("unobserved exception in a dropped task", error);
}

} // namespace detail

// Each returns the handler it replaces. An empty handler selects the default.
inline exception_handler set_unhandled_exception_handler(exception_handler handler) {
  return detail::unhandled_handler.replace(std::move(handler));
}
inline exception_handler set_unobserved_exception_handler(exception_handler handler) {
  return detail::unobserved_handler.replace(std::move(handler));
}

} // namespace movenext
