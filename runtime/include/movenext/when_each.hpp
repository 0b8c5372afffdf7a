#pragma once

#include <movenext/detail/promise.hpp>
#include <movenext/detail/relay.hpp>
#include <movenext/stream.hpp>

#include <cstddef>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace movenext {
namespace detail {

// Every item's task is made at the start, and the k-th input to finish takes the k-th promise.
template <class T> class completion_order final : public stream_source<task<T>> {
public:
  using item = std::optional<task<T>>;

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

  task<item> next() override {
    if (handed_out_ == slots_.size()) return from_result(item());
    return std::move(slots_[handed_out_++].output);
  }

  task<> close() noexcept override {
    const std::size_t owed = handed_out_;
    while (handed_out_ < slots_.size()) slots_[handed_out_++].output.forget();
    for (slot& watcher : slots_) withdraw(watcher, owed).forget();
    std::unique_lock<std::mutex> hold(lock_);
    leave(hold);
    return completed_task();
  }

private:
  struct slot : relay<slot> {
    void on_wake() noexcept { owner->arrive(input); }

    completion_order* owner = nullptr;
    task<T> input;
    task<item> output;
    promise<item> done{output};
  };

  explicit completion_order(std::size_t count) : slots_(count), present_(count + 1) {}

  void arrive(task<T>& input) noexcept {
    std::unique_lock<std::mutex> hold(lock_);
    promise<item> done = std::move(slots_[finished_++].done);
    task<T> finished = std::move(input);
    leave(hold);
    done.set_value(std::move(finished));
  }

  // Gives up an unfinished input, unless one of the `owed` items is still to come.
  task<T> withdraw(slot& watcher, std::size_t owed) noexcept {
    const std::lock_guard<std::mutex> hold(lock_);
    const outcome<T>& input = task_access::local(watcher.input);
    if (finished_ < owed || input.kind() < holds::elsewhere) return {};
    if (!input.state()->try_withdraw(watcher)) return {};
    chain_walk::let_finish();
    --present_;
    return std::move(watcher.input);
  }

  void leave(std::unique_lock<std::mutex>& hold) noexcept {
    const bool is_last = --present_ == 0;
    hold.unlock();
    if (is_last) delete this;
  }

  std::vector<slot> slots_;
  std::size_t handed_out_ = 0;
  std::mutex lock_;
  std::size_t finished_ = 0;
  std::size_t present_; // The inputs that it waits for, and the stream.
};

} // namespace detail

// The tasks, each once it has finished, in the order in which they did.
template <class T> stream<task<T>> when_each(std::vector<task<T>>&& tasks) {
  return detail::completion_order<T>::start(tasks);
}

} // namespace movenext
