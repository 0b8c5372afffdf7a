// Waiting for the first of several tasks, which stay the caller's.
#pragma once

#include <movenext/detail/operation.hpp>
#include <movenext/detail/relay.hpp>
#include <movenext/port/mutex.hpp>
#include <movenext/ready.hpp>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <vector>

namespace movenext {
namespace detail {

// Once it is decided, by a winner or by being withdrawn, nothing refers to the inputs, so they can
// be awaited, moved or dropped. The result is given when every entrant has been woken or withdrawn.
class race : public operation<std::size_t> {
public:
  // `visit_all(visitor)` calls the visitor on each of the `count` tasks.
  template <class Race, class VisitAll>
  static task<std::size_t> start(std::size_t count, VisitAll visit_all) {
    if (count == 0) fail<std::invalid_argument>("when_any needs at least one task");
    std::size_t index = 0, first_finished = count;
    visit_all([&](auto& input) {
      task_access::require_unawaited(input);
      if (first_finished == count && task_access::has_finished(input)) first_finished = index;
      ++index;
    });
    if (first_finished != count) return from_result(first_finished);

    race* const self = new Race(count);
    mutex_hold hold(self->lock_);
    visit_all([&](auto& input) { self->enter(*task_access::local(input).state()); });
    self->leave(hold);
    return self->make_task();
  }

  struct entrant : relay<entrant> {
    void on_wake() noexcept {
      mutex_hold hold(owner->lock_);
      owner->decide(this);
      owner->leave(hold);
    }

    race* owner = nullptr;
    shared_state_base* state = nullptr;
  };

protected:
  race() noexcept { awaits_input = true; }

  entrant* entrants_ = nullptr;

private:
  bool withdraw(withdrawal) noexcept override {
    mutex_hold hold(lock_);
    if (is_decided_) return true;
    ++present_;
    decide(nullptr);
    leave(hold);
    return true;
  }

  // The rest need the lock.

  void enter(shared_state_base& state) noexcept {
    if (is_decided_) return;
    entrant& node = entrants_[entered_++];
    node.owner = this;
    node.state = &state;
    node.onward = awaiters();
    // A waiter can only be this race's own: the task is listed twice, and its first entry counts.
    if (state.has_waiter()) return;
    if (state.try_wait(node, shared_state_base::withdrawable))
      ++present_;
    else
      decide(&node);
  }

  void decide(const entrant* first) noexcept {
    if (swap_in(is_decided_, true)) return;
    if (first && first->state->is_finished())
      result().set_value(static_cast<std::size_t>(first - entrants_));
    else // The race or an input is being dropped.
      result().set_error(cancellation_error());
    for (std::size_t index = 0; index < entered_; ++index)
      if (entrants_[index].state->try_withdraw(entrants_[index])) --present_;
    chain_walk::let_finish();
  }

  void leave(mutex_hold& hold) noexcept {
    const bool is_last = --present_ == 0;
    hold.unlock();
    if (is_last) finish();
  }

  mutex lock_;
  std::size_t entered_ = 0;
  std::size_t present_ = 1; // The entrants that wait, and `start`.
  bool is_decided_ = false;
};

template <std::size_t Count> class race_of final : public race {
public:
  explicit race_of(std::size_t) noexcept { entrants_ = places_; }

private:
  entrant places_[Count ? Count : 1];
};

// A template, so that its use of the heap is only in programs that ask for it.
template <class Entrant> class race_of_many final : public race {
public:
  explicit race_of_many(std::size_t count)
      : spilled_(count > inline_count ? new Entrant[count] : nullptr) {
    entrants_ = spilled_ ? spilled_.get() : inline_;
  }

private:
  static constexpr std::size_t inline_count = 4;

  Entrant inline_[inline_count];
  std::unique_ptr<Entrant[]> spilled_;
};

} // namespace detail

// The index of the first task to finish, or the lowest among those that already have. Until then,
// or until it is dropped, it is the one awaiter of each, and they must stay where they are.
template <class T> task<std::size_t> when_any(std::vector<task<T>>& tasks) {
  MOVENEXT_NEEDS_HEAP(T, "when_any of a vector", "pass the tasks one by one");
  return detail::race::start<detail::race_of_many<detail::race::entrant>>(
      tasks.size(), [&](auto visit) {
        for (task<T>& input : tasks) visit(input);
      });
}

template <class... Ts> task<std::size_t> when_any(task<Ts>&... tasks) {
  return detail::race::start<detail::race_of<sizeof...(Ts)>>(
      sizeof...(Ts), [&]([[maybe_unused]] auto visit) { (visit(tasks), ...); });
}

} // namespace movenext
