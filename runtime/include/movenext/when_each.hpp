#pragma once

#include <movenext/detail/promise.hpp>
#include <movenext/detail/relay.hpp>
#include <movenext/stream.hpp>

#include <atomic>
#include <cstddef>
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
      if (!watcher.wait_for(watcher.input)) watcher.on_wake();
    }
    tasks.clear();
    return stream<task<T>>(*self);
  }

  task<item> next() override {
    if (handed_out_ == slots_.size()) return from_result(item());
    return std::move(slots_[handed_out_++].output);
  }

  task<> close() noexcept override {
    while (handed_out_ < slots_.size()) slots_[handed_out_++].output.forget();
    leave();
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
    // Relaxed: each caller gets a promise of its own.
    promise<item> done = std::move(slots_[finished_.fetch_add(1, std::memory_order_relaxed)].done);
    task<T> finished = std::move(input);
    leave();
    done.set_value(std::move(finished));
  }

  void leave() noexcept {
    // Acquire-release: every use on another thread comes before the deletion.
    if (present_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

  std::vector<slot> slots_;
  std::size_t handed_out_ = 0;
  std::atomic<std::size_t> finished_{0};
  std::atomic<std::size_t> present_; // The unfinished inputs, and the stream.
};

} // namespace detail

// The tasks, each once it has finished, in the order in which they did.
template <class T> stream<task<T>> when_each(std::vector<task<T>>&& tasks) {
  return detail::completion_order<T>::start(tasks);
}

} // namespace movenext
