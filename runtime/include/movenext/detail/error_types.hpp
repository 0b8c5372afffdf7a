// The runtime's exception types. Where there are no exceptions, a `message` stands for its type.
#pragma once

#include <movenext/port/config.hpp>

#include <stdexcept>
#include <string>

namespace movenext {

struct MOVENEXT_SHARED operation_canceled : std::runtime_error {
  static constexpr char message[] = "the operation was canceled";
  operation_canceled() : std::runtime_error(message) {}
};

struct MOVENEXT_SHARED deadlock_error : std::logic_error {
  static constexpr char message[] = "blocking on an unfinished task would stall this thread's loop";
  deadlock_error() : std::logic_error(message) {}
  explicit deadlock_error(const std::string& given) : std::logic_error(given) {}
};

struct MOVENEXT_SHARED broken_promise : std::logic_error {
  static constexpr char message[] = "the task's producer was destroyed without finishing it";
  broken_promise() : std::logic_error(message) {}
};

struct MOVENEXT_SHARED timeout_error : std::runtime_error {
  static constexpr char message[] = "the operation timed out";
  timeout_error() : std::runtime_error(message) {}
};

struct MOVENEXT_SHARED channel_closed : std::runtime_error {
  static constexpr char message[] = "the channel is closed";
  channel_closed() : std::runtime_error(message) {}
};

} // namespace movenext
