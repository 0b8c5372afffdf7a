// Waiting for the first of several tasks, which stay the caller's.
#pragma once

#include <movenext/detail/pooled.hpp>
#include <movenext/detail/promise.hpp>
#include <movenext/detail/relay.hpp>
#include <movenext/ready.hpp>

#include <atomic>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <vector>

namespace movenext {
namespace detail {

// The result is given only once every entrant has been woken or withdrawn. From then on nothing
// refers to the losers, so they can be awaited, moved or dropped.
class race : public pooled {
public:
  // `visit_all(visitor)` calls the visitor on each of the `count` tasks.
  template <class VisitAll> static task<std::size_t> start(std::size_t count, VisitAll visit_all) {
    if (count == 0) fail<std::invalid_argument>("when_any needs at least one task");
    std::size_t index = 0, first_finished = count;
    visit_all([&](auto& input) {
      task_access::require_unawaited(input);
      if (first_finished == count && input.is_completed()) first_finished = index;
      ++index;
    });
    if (first_finished != count) return from_result(first_finished);

    task<std::size_t> winner;
    auto* self = new race(winner, count);
    index = 0;
    visit_all([&](auto& input) { self->enter(index++, *task_access::local(input).state()); });
    self->pass_gate();
    self->leave();
    return winner;
  }

  promise<std::size_t> done;

private:
  struct entrant : relay<entrant> {
    void on_wake() noexcept { owner->arrive(*this); }

    race* owner = nullptr;
    shared_state_base* state = nullptr;
  };

  race(task<std::size_t>& consumer, std::size_t count)
      : done(consumer), spilled_(count > inline_count ? new entrant[count] : nullptr),
        entrants_(spilled_ ? spilled_.get() : inline_), count_(count), present_(count + 1) {}

  void enter(std::size_t index, shared_state_base& state) noexcept {
    entrant& node = entrants_[index];
    node.owner = this;
    node.state = &state;
    node.onward = done.awaiters();
    // A waiter can only be this race's own: the task is listed twice, and its first entry counts.
    if (state.has_waiter()) return leave();
    if (!state.try_wait(node, shared_state_base::withdrawable)) arrive(node);
  }

  void arrive(entrant& node) noexcept {
    // Relaxed: `present_` publishes the verdict.
    if (!decided_.exchange(true, std::memory_order_relaxed)) {
      if (node.state->is_finished())
        verdict_.set_value(static_cast<std::size_t>(&node - entrants_));
      else // The task is being dropped.
        verdict_.set_error(cancellation_error());
      pass_gate();
    }
    leave();
  }

  // The losers are withdrawn once there is a winner and all have entered, whichever comes last.
  void pass_gate() noexcept {
    if (!gate_.exchange(true, std::memory_order_acq_rel)) return;
    std::size_t withdrawn = 0;
    for (std::size_t index = 0; index < count_; ++index)
      if (entrants_[index].state->try_withdraw(entrants_[index])) ++withdrawn;
    present_.fetch_sub(withdrawn, std::memory_order_acq_rel); // The caller is still present.
  }

  void leave() noexcept {
    if (present_.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
    chain_walk::let_finish();
    outcome<std::size_t> verdict(std::move(verdict_));
    retire(this).finish(verdict);
  }

  static constexpr std::size_t inline_count = 4;

  entrant inline_[inline_count];
  std::unique_ptr<entrant[]> spilled_;
  entrant* entrants_;
  std::size_t count_;
  std::atomic<std::size_t> present_; // The entrants, and `start`.
  std::atomic<bool> decided_{false}, gate_{false};
  outcome<std::size_t> verdict_;
};

} // namespace detail

// The index of the first task to finish, or the lowest among those that already have. Until then
// it is the one awaiter of each, and they must stay where they are.
template <class T> task<std::size_t> when_any(std::vector<task<T>>& tasks) {
  return detail::race::start(tasks.size(), [&](auto visit) {
    for (task<T>& input : tasks) visit(input);
  });
}

template <class... Ts> task<std::size_t> when_any(task<Ts>&... tasks) {
  return detail::race::start(sizeof...(Ts),
                             [&]([[maybe_unused]] auto visit) { (visit(tasks), ...); });
}

} // namespace movenext
