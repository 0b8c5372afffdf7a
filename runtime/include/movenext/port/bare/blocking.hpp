// A caller that cannot pause runs the loop until the task has finished.
#pragma once

#include <movenext/detail/link.hpp>
#include <movenext/detail/shared_state.hpp>
#include <movenext/port/bare/loop.hpp>

namespace movenext::detail {

template <class Node, class State> void block_on(State& state) {
  if (this_thread.must_not_block || is_interrupting()) fail<deadlock_error>();
  loop::session running;
  while (!state.is_finished()) running.run_or_sleep();
}

// There is no pool, whose jobs an await could run in place.
struct job_kind {
  void (*start)(void*) noexcept;
  void (*run_in_place)(void*, void*) noexcept;
};
struct worker {
  static void join(shared_state_base&, void*) noexcept {}
};
inline constexpr worker* this_worker = nullptr;

} // namespace movenext::detail
