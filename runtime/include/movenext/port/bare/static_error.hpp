// What a failed task holds where there are no exceptions: the address of a static message.
#pragma once

#include <cstddef>

namespace movenext::detail {

class error_ptr {
public:
  constexpr error_ptr(std::nullptr_t = nullptr) noexcept {}
  constexpr explicit error_ptr(const char* message) noexcept : message_(message) {}

  explicit operator bool() const noexcept { return message_ != nullptr; }
  const char* what() const noexcept { return message_; }

private:
  const char* message_ = nullptr;
};

// For the handlers of MOVENEXT_CATCH_ALL, which never run.
inline error_ptr current_exception() noexcept { return {}; }

// That of `Error(arguments...)`.
template <class Error> constexpr const char* message_of() noexcept { return Error::message; }
template <class Error> constexpr const char* message_of(const char* given) noexcept {
  return given;
}

} // namespace movenext::detail
