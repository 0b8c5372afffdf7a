// Lets a coroutine await anything that an async function can.
#pragma once

#include <movenext/detail/broadcast.hpp>
#include <movenext/detail/pausing.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/task.hpp>

#include <atomic>
#include <coroutine>
#include <memory>
#include <mutex>
#include <type_traits>
#include <utility>

namespace movenext::detail {

// A coroutine's owner may destroy it while it waits, so its continuation leads to this, outside its
// frame. It is held by the awaiter, and by that continuation.
class coroutine_ticket : public shared_waiter, public pooled {
public:
  // `drop_task`, if any, drops the task that the coroutine owns and waits for.
  coroutine_ticket(std::coroutine_handle<> paused, continuation drop_task) noexcept
      : paused_(paused), drop_task_(drop_task) {
    resume = {&relay_on, static_cast<waiter*>(this)};
    context = context_id::any;
  }

  // Behind the continuation. A coroutine whose context is gone stays paused, since it is not ours
  // to destroy, but must not keep a lock or an item.
  static void run(void* address, interruption found) {
    auto* const self = static_cast<coroutine_ticket*>(address);
    const bool is_abandoned = found.kind != holds::nothing;
    if (is_abandoned) adopt_error(found.bits);
    std::unique_lock<std::mutex> hold(self->lock_);
    const std::coroutine_handle<> paused = self->paused_;
    if (paused && is_abandoned && self->drop_task_) self->drop_task_();
    hold.unlock();
    self->let_go();
    if (paused && !is_abandoned) paused.resume();
  }

  // These two return false if the task has finished.
  template <class T> bool try_watch(task<T>& awaited, waiter then) {
    then_ = then;
    task_ = task_access::local(awaited).state();
    return task_->try_wait(*this, shared_state_base::withdrawable);
  }
  template <class T> bool try_watch(broadcast<T>& awaited, waiter then) noexcept {
    then_ = then;
    shared_task_ = &awaited;
    withdraw_shared_ = [](void* from, shared_waiter& node) {
      return static_cast<broadcast<T>*>(from)->try_withdraw(node);
    };
    return awaited.try_wait(*this);
  }

  // The awaiter's last call.
  void leave() noexcept {
    std::unique_lock<std::mutex> hold(lock_);
    paused_ = nullptr;
    const bool is_withdrawn =
        task_ ? task_->try_withdraw(*this) : shared_task_ && withdraw_shared_(shared_task_, *this);
    hold.unlock();
    if (!is_withdrawn) return let_go();
    chain_walk::let_finish();
    continuation_with_locals::discard(then_.resume);
    delete this;
  }

private:
  static void relay_on(void* address) noexcept {
    auto& self = *static_cast<coroutine_ticket*>(static_cast<waiter*>(address));
    std::unique_lock<std::mutex> hold(self.lock_);
    // A task that is dropped first has no result to resume with.
    const bool resumes = self.paused_ && (!self.task_ || self.task_->is_finished());
    self.shared_task_ = self.task_ = nullptr;
    hold.unlock();
    if (resumes) return wake(self.then_);
    continuation_with_locals::discard(self.then_.resume);
    self.let_go();
  }

  void let_go() noexcept {
    // Acquire-release: every use on another thread comes before the deletion.
    if (holds_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

  std::mutex lock_;
  std::atomic<unsigned> holds_{2};
  std::coroutine_handle<> paused_; // Null once it is destroyed.
  const continuation drop_task_;
  waiter then_{};
  // What it is watching, until it is woken.
  shared_state_base* task_ = nullptr;
  void* shared_task_ = nullptr;
  bool (*withdraw_shared_)(void*, shared_waiter&) = nullptr;
};

template <class T> inline constexpr bool is_task = false;
template <class T> inline constexpr bool is_task<task<T>> = true;

// The runtime's awaiters of tasks.
template <class Awaiter>
concept withdrawable_awaiter = requires(Awaiter& awaiter, coroutine_ticket& ticket) {
  ticket.try_watch(awaiter.watched(), waiter{{}, awaiter.home()});
};

template <class Operand> class coroutine_awaiter {
public:
  explicit coroutine_awaiter(Operand& operand) : operand_(operand), strategy_(operand) {}
  // GCC may move an awaiter before it is used.
  coroutine_awaiter(coroutine_awaiter&& other) noexcept
    requires std::is_move_constructible_v<strategy_t<Operand>>
      : operand_(other.operand_), strategy_(std::move(other.strategy_)) {}
  ~coroutine_awaiter() {
    if (ticket_) ticket_->leave();
  }

  bool await_ready() { return strategy_.is_completed(operand_); }

  bool await_suspend(std::coroutine_handle<> paused) {
    continuation drop_task;
    if constexpr (is_task<Operand>)
      drop_task = {[](void* owned) { static_cast<Operand*>(owned)->forget(); }, &operand_};
    ticket_ = new coroutine_ticket(paused, drop_task);
    rollback unused([this] { delete std::exchange(ticket_, nullptr); });
    if (hand_over(*this, {&resume<coroutine_ticket>, ticket_})) return false;
    unused.dismiss();
    return true;
  }

  void on_completed(continuation next) {
    if constexpr (is_task<plain_t<Operand>>)
      watch(operand_, {next, this_thread.context});
    else if constexpr (withdrawable_awaiter<Operand>)
      watch(operand_.watched(), {next, operand_.home()});
    else if constexpr (requires { requires withdrawable_awaiter<decltype(strategy_.awaiter)>; })
      watch(strategy_.awaiter.watched(), {next, strategy_.awaiter.home()});
    else
      strategy_.on_completed(operand_, next);
  }

  await_result_t<Operand> await_resume() { return strategy_.get_result(operand_); }

private:
  template <class Watched> void watch(Watched& watched, waiter then) {
    if (!ticket_->try_watch(watched, then)) then.resume();
  }

  Operand& operand_;
  strategy_t<Operand> strategy_;
  coroutine_ticket* ticket_ = nullptr;
};

} // namespace movenext::detail
