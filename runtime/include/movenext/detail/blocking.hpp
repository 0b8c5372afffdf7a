#pragma once

#include <movenext/detail/link.hpp>
#include <movenext/detail/shared_state.hpp>
#include <movenext/detail/simulator.hpp>
#include <movenext/detail/waiting_thread.hpp>
#include <movenext/detail/worker.hpp>

#include <condition_variable>
#include <mutex>
#include <type_traits>

namespace movenext::detail {

// Waits in the queue of the calling thread's context, and runs that meanwhile.
template <class Node, class State> void run_context_until(State& state, post_target& context) {
  struct runner : Node {
    bool is_done = false;
  } thread;
  const auto note = [](void* address) {
    take_abandonment_reason();
    static_cast<runner&>(link::from_argument(address)).is_done = true;
  };
  link& node = thread;
  node = {{node.calling(note), this_thread.context}, &no_waiter};
  if (!state.try_wait(thread)) return;
  const waiting_thread waiting(this_thread.context);
  context.run_until(thread.is_done);
}

// Blocks the calling thread until the task behind `state` has finished.
template <class Node, class State> void block_on(State& state) {
  run_deferred();
  if (state.is_finished()) return;
  if (this_thread.must_not_block) fail<deadlock_error>();
  if (simulating) {
    while (!state.is_finished()) simulating->wait_a_step();
    return;
  }
  if (post_target* const own = own_scheduler(); own && own->runs_while_blocked())
    return run_context_until<Node>(state, *own);

  if constexpr (std::is_same_v<State, shared_state_base>)
    if (worker* const own = this_worker) own->help(state);

  struct sleeper : Node {
    std::mutex lock;
    std::condition_variable changed;
    bool woken = false;
  } thread;
  const auto notify = [](void* address) {
    auto& target = *static_cast<sleeper*>(static_cast<waiter*>(address));
    // Notifying under the lock keeps the sleeper alive until the call has returned.
    const std::lock_guard<std::mutex> hold(target.lock);
    target.woken = true;
    target.changed.notify_one();
  };
  link& node = thread;
  node = {{{notify, static_cast<waiter*>(&node)}, context_id::any}, &no_waiter};
  if (!state.try_wait(thread)) return;
  const waiting_thread waiting;
  rescue_timers(never); // This thread serves none meanwhile.
  std::unique_lock<std::mutex> hold(thread.lock);
  thread.changed.wait(hold, [&] { return thread.woken; });
}

} // namespace movenext::detail
