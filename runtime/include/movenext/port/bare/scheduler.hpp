// What is left of contexts where the loop is the only one.
#pragma once

#include <movenext/port/bare/loop.hpp>

namespace movenext {

class context_handle {
public:
  static context_handle current() noexcept { return {}; }

  // Resumes a function as a finishing task would. May be called from an interrupt.
  void resume(continuation next) const noexcept { detail::wake({next, detail::context_id::none}); }
};

class [[nodiscard]] schedule_awaiter {
public:
  bool is_completed() const noexcept { return false; }
  void on_completed(continuation next) const noexcept { detail::loop::post(next); }
  void get_result() const noexcept {}
};

// Lets the loop run other work.
inline schedule_awaiter yield() noexcept { return {}; }

} // namespace movenext
