#pragma once

#include <movenext/detail/link.hpp>
#include <movenext/task.hpp>

namespace movenext::detail {

// A waiter through which the runtime itself watches a task: `Owner::on_wake()` does some brief
// bookkeeping, on whichever thread finishes the task.
template <class Owner> struct relay : link {
  relay() noexcept : link{{{&call, static_cast<waiter*>(this)}, context_id::any}, nullptr} {}
  relay(const relay&) = delete;
  relay& operator=(const relay&) = delete;

  // Returns false if the task has finished, in which case `on_wake` is not called.
  template <class T> bool wait_for(task<T>& awaited, std::uintptr_t flags = 0) {
    context = context_id::any;
    return task_access::try_wait(awaited, *this, flags);
  }

  // After a `withdrawable` wait. Returns false if it is too late, and `on_wake` is called.
  template <class T> bool stop_waiting(task<T>& awaited) noexcept {
    if (!task_access::local(awaited).state()->try_withdraw(*this)) return false;
    chain_walk::let_finish();
    return true;
  }

protected:
  // For an owner that has lent the node out.
  void relay_again() noexcept { resume = {&call, static_cast<waiter*>(this)}; }

private:
  static void call(void* self) noexcept {
    // The gdb scripts find the type by this name.
    auto& owner = static_cast<Owner&>(*static_cast<relay*>(static_cast<waiter*>(self)));
    owner.on_wake();
  }
};

} // namespace movenext::detail
