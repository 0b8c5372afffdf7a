// Making and telling errors apart, and what becomes of those that nobody takes.
#pragma once

#include <movenext/detail/error_types.hpp>
#include <movenext/port/bare/halt.hpp>
#include <movenext/port/error_ptr.hpp>

#include <exception>

namespace movenext::detail {

#if defined(MOVENEXT_STATIC_ERRORS)

template <class Error, class... Arguments> [[noreturn]] void fail(Arguments... arguments) {
  halt(message_of<Error>(arguments...));
}
template <class Error, class... Arguments> error_ptr make_error(Arguments... arguments) noexcept {
  return error_ptr(message_of<Error>(arguments...));
}
template <class Error> bool is_error(const error_ptr& error) noexcept {
  return error.what() == Error::message;
}
inline const char* describe(const error_ptr& error) noexcept { return error.what(); }

[[noreturn]] inline void rethrow(const error_ptr& error) {
  halt("took the result of a failed task: ", describe(error));
}

#else

template <class Error, class... Arguments> [[noreturn]] void fail(Arguments... arguments) {
  throw Error(arguments...);
}
template <class Error, class... Arguments> error_ptr make_error(Arguments... arguments) noexcept {
  return std::make_exception_ptr(Error(arguments...));
}

[[noreturn]] inline void rethrow(const error_ptr& error) { std::rethrow_exception(error); }

template <class Error> bool is_error(const error_ptr& error) noexcept {
  try {
    rethrow(error);
  } catch (const Error&) {
    return true;
  } catch (...) {
    return false;
  }
}

inline const char* describe(const error_ptr& error) noexcept {
  try {
    rethrow(error);
  } catch (const std::exception& known) {
    return known.what();
  } catch (...) {
    return "it is not derived from std::exception";
  }
}

#endif

inline error_ptr non_null(error_ptr error) {
  if (!error) fail<std::invalid_argument>("the exception_ptr is null");
  return error;
}

inline error_ptr cancellation_error() noexcept { return make_error<operation_canceled>(); }
inline bool is_cancellation(const error_ptr& error) noexcept {
  return is_error<operation_canceled>(error);
}

// The member functions whose object is gone, and whose locals are being destroyed.
inline unsigned ending_orphans = 0;
inline bool is_abandoning() noexcept { return ending_orphans != 0; }

MOVENEXT_COLD inline void report_unhandled(const error_ptr& error) noexcept {
  if (!is_cancellation(error)) halt("an async void function failed: ", describe(error));
}

MOVENEXT_COLD inline void report_unobserved(const error_ptr& error) noexcept {
  if (!is_cancellation(error)) warn("a dropped task failed: ", describe(error));
}

} // namespace movenext::detail
