#pragma once

#include <movenext/detail/link.hpp>
#include <movenext/detail/shared_state.hpp>
#include <movenext/detail/simulator.hpp>
#include <movenext/detail/waiting_thread.hpp>

#include <condition_variable>
#include <mutex>

namespace movenext::detail {

// Blocks the calling thread until the task behind `state` has finished.
template <class Node, class State> void block_on(State& state) {
  run_deferred();
  if (state.is_finished()) return;
  if (this_thread.must_not_block) fail<deadlock_error>();
  if (simulating) {
    while (!state.is_finished()) simulating->wait_a_step();
    return;
  }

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
