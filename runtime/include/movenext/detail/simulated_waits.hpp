// The waits that began in a simulation and have not finished; see `wait_note`.
#pragma once

#include <movenext/detail/simulator.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

namespace movenext::detail {

class simulated_waits {
public:
  noted_wait* add(continuation cancel) noexcept {
    MOVENEXT_TRY {
      if (entries_.size() >= tidy_at_) tidy();
      entries_.push_back(std::make_shared<entry>(cancel));
      entries_.back()->self = entries_.back();
      return entries_.back().get();
    }
    MOVENEXT_CATCH_ALL { return nullptr; }
  }

  // Oldest first. It includes those that begin meanwhile.
  void cancel_all() noexcept {
    while (!entries_.empty())
      for (const std::shared_ptr<entry>& next : std::exchange(entries_, {})) {
        const std::lock_guard<std::recursive_mutex> hold(next->lock);
        if (!next->is_over.load(std::memory_order_relaxed)) next->cancel();
      }
  }

private:
  // A real thread may end the wait at any time, even after the simulation.
  struct entry final : noted_wait {
    explicit entry(continuation canceller) noexcept : cancel(canceller) {}

    void end() noexcept override {
      const std::shared_ptr<entry> last = std::move(self);
      const std::lock_guard<std::recursive_mutex> hold(lock);
      is_over.store(true, std::memory_order_relaxed); // The lock orders it where that matters.
    }

    const continuation cancel;
    std::shared_ptr<entry> self; // The wait's reference.
    std::recursive_mutex lock;
    std::atomic<bool> is_over{false};
  };

  void tidy() noexcept {
    const auto is_over = [](const std::shared_ptr<entry>& next) {
      return next->is_over.load(std::memory_order_relaxed);
    };
    entries_.erase(std::remove_if(entries_.begin(), entries_.end(), is_over), entries_.end());
    tidy_at_ = 2 * entries_.size() + 16;
  }

  std::vector<std::shared_ptr<entry>> entries_;
  std::size_t tidy_at_ = 0;
};

} // namespace movenext::detail
