// A wait for work that cannot be called off. If the wait is withdrawn, the work's task is set
// aside, so that a later wait gets its result.
#pragma once

#include <movenext/detail/operation.hpp>
#include <movenext/detail/relay.hpp>

#include <atomic>
#include <memory>
#include <utility>

namespace movenext::detail {

template <class T> class set_aside {
public:
  void put(task<T>& unfinished) noexcept {
    kept_ = std::move(unfinished);
    is_full_.store(true, std::memory_order_release);
  }
  bool is_full() const noexcept { return is_full_.load(std::memory_order_acquire); }
  task<T> take() noexcept {
    is_full_.store(false, std::memory_order_relaxed);
    return std::move(kept_);
  }

private:
  std::atomic<bool> is_full_{false};
  task<T> kept_;
};

template <class T>
class resumable_wait final : public composite<T>, public relay<resumable_wait<T>> {
public:
  // Makes `home` if there is none. Without the memory for a wait, gives the work's own task.
  MOVENEXT_NOINLINE static task<T> start(task<T> work,
                                         std::shared_ptr<set_aside<T>>& home) noexcept {
    if (task_access::has_finished(work)) return work;
    MOVENEXT_TRY {
      if (!home) home = std::make_shared<set_aside<T>>();
      auto* const self = new resumable_wait(work, home);
      if (!self->wait_for(self->work_, shared_state_base::withdrawable)) self->on_wake();
      return self->make_task();
    }
    MOVENEXT_CATCH_ALL { return work; }
  }

  void on_wake() noexcept { this->let_go(); }

private:
  resumable_wait(task<T>& work, std::shared_ptr<set_aside<T>> home) noexcept
      : work_(std::move(work)), home_(std::move(home)) {
    this->rank = 1;
    this->onward = this->awaiters();
  }

  bool withdraw_inputs(withdrawal) noexcept override {
    if (!task_access::local(work_).state()->try_withdraw(*this)) return true;
    chain_walk::let_finish();
    is_withdrawn_ = true;
    on_wake();
    return true;
  }

  void end() noexcept override {
    if (!is_withdrawn_) {
      home_.reset();
      return this->finish_as(work_, /*keeps_input=*/false);
    }
    std::exchange(home_, nullptr)->put(work_);
    this->result().set_error(cancellation_error());
    this->finish();
  }

  task<T> work_;
  std::shared_ptr<set_aside<T>> home_;
  bool is_withdrawn_ = false;
};

} // namespace movenext::detail
