// A simulation's clock and its timers. Only its own thread reads the clock or arms a timer.
#pragma once

#include <movenext/detail/simulated_chance.hpp>
#include <movenext/detail/simulator.hpp>
#include <movenext/detail/timer_queue.hpp>

#include <chrono>
#include <cstdint>
#include <mutex>
#include <utility>
#include <vector>

namespace movenext::detail {

class MOVENEXT_SHARED simulated_timers final : public timer_queue {
public:
  explicit simulated_timers(clock::time_point start) noexcept : now_(start) {}

  clock::time_point now() const noexcept override { return now_; }

  clock::time_point polled_form(clock::time_point deadline) const noexcept override {
    return deadline == never ? never : mark_simulated(deadline);
  }

  clock::time_point first_deadline() noexcept {
    const std::lock_guard<std::mutex> hold(lock_);
    return heap_.first_deadline();
  }

  // For when there is nothing else to do.
  void jump_to(clock::time_point deadline) noexcept {
    now_ = deadline;
    busy_for_ = 0;
    stride_ = first_stride;
  }

  // Work takes no time. But code may spin until a timer fires, so after a great deal of it without
  // a rest, the clock begins to move by ever longer strides. It stops at each timer.
  void count_work() noexcept {
    ++busy_for_;
    if (busy_for_ < free_work || busy_for_ % work_per_stride != 0) return;
    const clock::time_point next = first_deadline();
    if (next > now_ && next - now_ <= stride_) {
      now_ = next;
    } else if (never - now_ > stride_) {
      now_ += stride_;
      if (stride_ < longest_stride) stride_ *= 2;
    }
  }

  // Expires the earliest timer, which must be due.
  void expire_one(simulated_chance& chance) {
    std::unique_lock<std::mutex> hold(lock_);
    if (heap_.first_deadline() == now_) break_tie(chance);
    if (heap_.first_deadline() <= now_)
      expire_until(heap_.first_deadline(), hold, context_id::none, false);
  }

private:
  static constexpr std::uint64_t free_work = 1'000'000, work_per_stride = 1000;
  static constexpr clock::duration first_stride = std::chrono::milliseconds(1),
                                   longest_stride = std::chrono::hours(1);

  void on_new_first_deadline() noexcept override {}

  // Gives the timers of this instant an order, as distinct deadlines just before it.
  void break_tie(simulated_chance& chance) {
    tied_.clear();
    while (heap_.first_deadline() == now_) {
      tied_.push_back(heap_.first());
      heap_.remove(*tied_.back());
      std::swap(tied_.back(), tied_[chance.pick(tied_.size())]);
    }
    clock::time_point deadline = now_;
    for (heap_node* node : tied_) {
      node->deadline = deadline -= clock::duration(1);
      heap_.add(*node);
    }
  }

  clock::time_point now_;
  std::uint64_t busy_for_ = 0;
  clock::duration stride_ = first_stride;
  std::vector<heap_node*> tied_;
};

} // namespace movenext::detail
