#pragma once

#include <movenext/cancellation_source.hpp>
#include <movenext/detail/failures.hpp>
#include <movenext/detail/operation.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/detail/relay.hpp>
#include <movenext/gen/group_wait.hpp>
#include <movenext/port/atomic.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/port/mutex.hpp>
#include <movenext/ready.hpp>

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <utility>

namespace movenext {

// A set of running tasks that may grow while it is awaited. Each is freed as it ends, and the first
// fault cancels the group's token. An async function waits for its own groups when it leaves
// their scope, even if it is abandoned. The destructor does not wait.
class task_group {
  struct group_state;

public:
  template <class = void> task_group() : task_group(cancellation_token()) {}
  // A group whose token is also cancelled when `parent` is.
  template <class State = group_state>
  explicit task_group(const cancellation_token& parent)
      : state_(detail::make_counted<State>(cancellation_source::linked(parent))) {}
  task_group(const task_group&) = delete;
  task_group& operator=(const task_group&) = delete;

  // An abandoned function cannot wait for a group that is only a part of one of its variables.
  ~task_group() {
    if (MOVENEXT_LIKELY(!detail::is_abandoning())) return;
    const detail::scoped_value others(detail::ending_orphans, 0U);
    movenext_end_waits(*this);
  }

  // The task's value, if it has one, is discarded.
  template <class T> void add(task<T>&& started) {
    detail::task_access::require_unawaited(started);
    auto* added = new member<T>(state_, started);
    {
      const std::lock_guard<detail::mutex> hold(state_->lock);
      ++state_->running;
    }
    if (!added->wait_for(added->watched)) added->on_wake();
  }

  cancellation_token token() const noexcept {
    state_->has_given_token.store(true, std::memory_order_relaxed);
    return state_->source.token();
  }
  void cancel() const { state_->source.cancel(); }

  // Finishes when no task is running, with the faults since the last join. A task that ends
  // cancelled is not a fault. Dropping the task makes way for another join.
  task<> join() {
    detail::mutex_hold hold(state_->lock);
    if (state_->joiner) detail::fail<std::logic_error>("the task_group is already being joined");
    return start_join(hold, true);
  }

  // Joins, unless the group is detached. With an `error`, which is leaving the group's scope, it
  // cancels first, and leaves the faults to be reported as unobserved.
  task<> dispose_async(const detail::error_ptr& error = nullptr) {
    if (detached_) return completed_task();
    if (error) state_->cancel_and_report();
    detail::mutex_hold hold(state_->lock);
    if (state_->running == 0 && (error || !state_->failed.has_fault())) return completed_task();
    return start_join(hold, !error);
  }

  // Lets the tasks, those added later too, outlive the group's scope.
  void detach() noexcept { detached_ = true; }

private:
  struct join_operation final : detail::operation<void> {
    join_operation(detail::counted_ptr<group_state> of, bool wants_faults) noexcept
        : group(std::move(of)), takes_faults(wants_faults) {}
    using operation::awaiters, operation::finish;

    bool withdraw(detail::withdrawal) noexcept override {
      detail::mutex_hold hold(group->lock);
      if (!group->remove(*this)) return true;
      hold.unlock();
      detail::chain_walk::let_finish();
      result().set_error(detail::cancellation_error());
      finish();
      return true;
    }

    void end() noexcept {
      if (found.has_fault()) return finish(std::move(found).store(result()));
      result().set_value();
      finish();
    }

    const detail::counted_ptr<group_state> group;
    const bool takes_faults;
    detail::failures found;
    join_operation* next = nullptr; // A disposal waits behind a join that is still pending.
  };

  struct group_state {
    explicit group_state(const cancellation_source& canceller) : source(canceller) {}
    ~group_state() {
      if (!failed.has_fault()) return;
      const detail::scoped_value abandoning(detail::ending_orphans,
                                            was_abandoned ? 1U : detail::ending_orphans);
      failed.report();
    }

    void cancel_and_report() const noexcept {
      detail::cancel_and_report(detail::token_access::state(source.token()));
    }

    // Where the list of joins points to `wanted`, or else where it ends.
    join_operation*& link_to(const join_operation* wanted) noexcept {
      join_operation** link = &joiner;
      while (*link && *link != wanted) link = &(*link)->next;
      return *link;
    }

    void append(join_operation& joining) noexcept {
      link_to(nullptr) = &joining;
      if (joiner != &joining) return;
      to_joiner.onward = joining.awaiters();
      awaiters.store(reinterpret_cast<std::uintptr_t>(&to_joiner) |
                         detail::shared_state_base::withdrawable,
                     std::memory_order_release);
    }

    // Returns false if the join has left the list already.
    bool remove(join_operation& joining) noexcept {
      join_operation*& link = link_to(&joining);
      if (!link) return false;
      // Acquire-release, as in the word of a task whose waiter may be withdrawn.
      if (joiner == &joining) awaiters.exchange(0, std::memory_order_acq_rel);
      link = joining.next;
      return true;
    }

    void release_joiner_if_idle(detail::mutex_hold& hold) noexcept {
      if (running > 0 || (!joiner && !abandoned)) return;
      awaiters.exchange(0, std::memory_order_acq_rel); // As in `remove`.
      join_operation* done = std::exchange(joiner, nullptr);
      if (done && done->takes_faults) done->found = std::exchange(failed, {});
      gen::group_wait* const last = detail::swap_in(abandoned, nullptr);
      hold.unlock();
      while (done) std::exchange(done, done->next)->end();
      if (last) last->let_go();
    }

    cancellation_source source;
    detail::mutex lock;
    std::size_t running = 0;
    detail::failures failed;
    join_operation* joiner = nullptr;
    gen::group_wait* abandoned = nullptr; // Set while its abandoned function waits.
    bool was_abandoned = false;           // The faults are reported as if inside that abandonment.
    detail::atomic<bool> has_given_token{false};
    // For backtraces, which cannot take the lock: it points to `to_joiner` during a join.
    detail::waiter_word awaiters{0};
    detail::link to_joiner{{{nullptr, &to_joiner}, detail::context_id::any}, nullptr};
  };

  template <class T> struct member : detail::relay<member<T>>, detail::pooled {
    member(detail::counted_ptr<group_state> group, task<T>& started) noexcept
        : owner(std::move(group)), watched(std::move(started)) {
      this->onward = &owner->awaiters;
    }

    void on_wake() noexcept {
      const detail::counted_ptr<group_state> group = std::move(owner);
      detail::task_access::finished(watched); // The value is discarded, and does not go back.
      if (watched.status() == task_status::faulted) {
        {
          const std::lock_guard<detail::mutex> hold(group->lock);
          group->failed.collect(watched);
        }
        group->cancel_and_report();
      }
      delete this;
      detail::mutex_hold hold(group->lock);
      --group->running;
      group->release_joiner_if_idle(hold);
    }

    detail::counted_ptr<group_state> owner;
    task<T> watched;
  };

  bool is_running() const noexcept {
    const std::lock_guard<detail::mutex> hold(state_->lock);
    return state_->running > 0;
  }

  // These two are for `group_wait`.
  friend void movenext_end_waits(const task_group& group) noexcept {
    if (!group.detached_ && group.is_running()) group.state_->cancel_and_report();
  }
  friend void movenext_wait_for_tasks(const task_group& group, gen::group_wait& wait) noexcept {
    const std::lock_guard<detail::mutex> hold(group.state_->lock);
    if (group.detached_ || group.state_->running == 0) return;
    group.state_->was_abandoned = true;
    if (wait.needs_token() && !group.state_->has_given_token.load(std::memory_order_relaxed))
      return;
    group.state_->abandoned = wait.hold();
  }

  task<> start_join(detail::mutex_hold& hold, bool takes_faults) {
    auto* const joining = new join_operation(state_, takes_faults);
    state_->append(*joining);
    state_->release_joiner_if_idle(hold);
    return joining->make_task();
  }

  detail::counted_ptr<group_state> state_;
  bool detached_ = false;
};

} // namespace movenext
