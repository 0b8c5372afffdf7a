#pragma once

#include <movenext/channel.hpp>
#include <movenext/detail/relay.hpp>
#include <movenext/port/atomic.hpp>
#include <movenext/stream.hpp>

#include <cstddef>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace movenext {
namespace detail {

// The inputs go through a channel as they finish. Its lock guards the rest too.
template <class T> class completion_order final : public stream_source<task<T>> {
public:
  static stream<task<T>> start(std::vector<task<T>>& tasks) {
    for (const task<T>& input : tasks) task_access::require_unawaited(input);
    auto* self = new completion_order(tasks.size());
    for (std::size_t index = 0; index < tasks.size(); ++index) {
      slot& watcher = self->slots_[index];
      watcher.owner = self;
      watcher.input = std::move(tasks[index]);
      if (!watcher.wait_for(watcher.input, shared_state_base::withdrawable)) watcher.on_wake();
    }
    tasks.clear();
    return stream<task<T>>(*self);
  }

  task<std::optional<task<T>>> next() override { return finished_.receive(); }

  task<> close() noexcept override {
    {
      const std::lock_guard hold(state().lock);
      is_closed_ = true;
    }
    while (finished_.try_receive()) {
    }
    for (slot& watcher : slots_) withdraw(watcher).forget();
    let_go();
    return completed_task();
  }

private:
  using queue = channel_state<task<T>>;

  struct slot : relay<slot> {
    void on_wake() noexcept { owner->arrive(input); }

    completion_order* owner = nullptr;
    task<T> input;
  };

  explicit completion_order(std::size_t count)
      : slots_(count), finished_(count), unfinished_(count), holds_(count + 1) {
    while (state().buffer.capacity() < count) state().buffer.grow();
    if (count == 0) finished_.close();
  }

  queue& state() noexcept { return *finished_.state_; }
  // Needs the lock. A `next()` may outlive the stream.
  bool is_wanted() noexcept { return !is_closed_ || !state().receivers.empty(); }

  void arrive(task<T>& input) noexcept {
    served_waits<typename queue::receiving> served;
    served_waits<typename queue::sending> none;
    task<T> finished;
    {
      const std::lock_guard hold(state().lock);
      finished = std::move(input);
      if (is_wanted()) state().offer(std::move(finished), served);
      if (--unfinished_ == 0) state().close(nullptr, served, none);
    }
    let_go();
  }

  // Gives up an unfinished input, unless an item is still wanted.
  task<T> withdraw(slot& watcher) noexcept {
    const std::lock_guard hold(state().lock);
    const outcome<T>& input = task_access::local(watcher.input);
    if (is_wanted() || input.kind() < holds::elsewhere || !watcher.stop_waiting(watcher.input))
      return {};
    holds_.fetch_sub(1, std::memory_order_relaxed); // The stream's own is left.
    return std::move(watcher.input);
  }

  void let_go() noexcept {
    if (holds_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

  std::vector<slot> slots_;
  channel<task<T>> finished_;
  std::size_t unfinished_;
  bool is_closed_ = false;
  atomic<std::size_t> holds_; // The inputs that it waits for, and the stream.
};

} // namespace detail

// The tasks, each once it has finished, in the order in which they did.
template <class T> stream<task<T>> when_each(std::vector<task<T>>&& tasks) {
  MOVENEXT_NEEDS_HEAP(T, "when_each", "use when_any");
  return detail::completion_order<T>::start(tasks);
}

} // namespace movenext
