// A paused function remembers its context by address, and a timer or another thread may wake it
// after that scheduler is gone: typically while `main` returns. The built-in contexts therefore
// hand out the address of a stand-in, which is never freed and parks whatever comes too late.
#pragma once

#include <movenext/detail/intrusive_list.hpp>
#include <movenext/detail/ring.hpp>
#include <movenext/scheduler.hpp>

#include <atomic>
#include <cstddef>
#include <mutex>

namespace movenext::detail {

class MOVENEXT_SHARED stand_in final : public scheduler, public list_node {
public:
  static stand_in& acquire(scheduler& owner) {
    registry& all = everyone();
    const std::lock_guard<std::mutex> hold(all.lock);
    const bool reuse = all.retired_count > quarantine;
    stand_in* chosen = reuse ? all.retired.pop_front() : new stand_in;
    if (reuse) --all.retired_count;
    chosen->owner_.store(&owner, std::memory_order_release); // Publishes the owner.
    return *chosen;
  }

  // The calling thread's context, if it is a stand-in.
  static stand_in* of_this_thread() noexcept {
    return current() != this_thread.context ? static_cast<stand_in*>(this_thread.context) : nullptr;
  }

  // Becomes the thread's context, if its owner is running on this thread anyway.
  void enter_if_running_here() noexcept {
    const std::lock_guard<std::mutex> hold(lock_);
    const scheduler* owner = counterpart();
    if (owner && owner->is_running_here()) this_thread.context = this;
  }

  // Once this returns, no call of the owner's `post` is in progress, and none will follow.
  void retire() noexcept {
    {
      const std::lock_guard<std::mutex> hold(lock_);
      owner_.store(nullptr, std::memory_order_relaxed);
    }
    registry& all = everyone();
    const std::lock_guard<std::mutex> hold(all.lock);
    all.retired.push_back(*this);
    ++all.retired_count;
  }

  void post(continuation work) override {
    // A scheduler is not destroyed by another thread while it runs work on this one.
    std::unique_lock<std::mutex> hold(lock_, std::defer_lock);
    if (this_thread.context != this) hold.lock();
    if (scheduler* owner = counterpart()) return owner->post(work);
    park(work);
  }

  // Keeps a function that will never resume reachable, as it would be in a live queue.
  MOVENEXT_COLD static void park(continuation work) noexcept {
    registry& all = everyone();
    const std::lock_guard<std::mutex> hold(all.lock);
    MOVENEXT_TRY { all.parked.push(work); }
    MOVENEXT_CATCH_ALL {} // Only a leak checker can tell.
  }

private:
  // A retired stand-in is reused after this many others have retired, which bounds their memory.
  static constexpr std::size_t quarantine = 4096;

  struct registry {
    std::mutex lock;
    intrusive_list<stand_in> retired;
    std::size_t retired_count = 0;
    ring<continuation> parked;
  };

  static registry& everyone() {
    static auto* const instance = new registry;
    return *instance;
  }

  scheduler* counterpart() noexcept override { return owner_.load(std::memory_order_acquire); }

  std::mutex lock_;
  std::atomic<scheduler*> owner_{nullptr};
};

} // namespace movenext::detail
