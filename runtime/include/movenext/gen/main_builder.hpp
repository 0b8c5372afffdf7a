#pragma once

#include <movenext/event_loop.hpp>
#include <movenext/task_builder.hpp>

namespace movenext {

// The builder of `[[async]] int main`, which runs on an event_loop until it finishes.
struct main_builder : basic_builder<int> {
  template <class Make> static int start(Make make) {
    event_loop loop;
#if !defined(MOVENEXT_BARE_METAL)
    static_cast<timer_scheduler&>(loop).ends_process_ = true;
#endif
    return loop.run([&] { return task_builder<int>::start(make); });
  }

  // Reaching the end of `main` returns zero.
  void set_result(turn_type& turn) noexcept {
    if (turn.result.kind() == detail::holds::nothing) turn.result.set_value(0);
  }
};

} // namespace movenext
