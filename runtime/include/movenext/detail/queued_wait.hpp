// Waiting in line, with a token: the shared part of the semaphore and the channel.
#pragma once

#include <movenext/cancellation_token.hpp>
#include <movenext/detail/intrusive_list.hpp>
#include <movenext/detail/operation.hpp>
#include <movenext/port/hand_off.hpp>
#include <movenext/port/wait_owner.hpp>
#include <movenext/port/waking.hpp>
#include <movenext/ready.hpp>

#include <mutex>
#include <utility>

namespace movenext::detail {

// The link of a wait in its queue, apart from the one in its token's list.
struct place_in_line : list_node {};

// A place in one of the queues that the `lock` of an Owner guards. Whoever takes it out stores its
// result, lets go of the lock, and completes it.
template <class T, class Owner> class queued_wait : public operation<T>, public place_in_line {
public:
  // These two need the lock.
  MOVENEXT_INLINE explicit queued_wait(Owner& of) noexcept : owner(of) {}
  task<T> join(intrusive_list<queued_wait>& queue, cancellation_token&& token) noexcept {
    if (token.can_be_canceled() && !hook_.attach(token_access::state(std::move(token)))) {
      delete this;
      return from_canceled<T>();
    }
    queue.push_back(*this);
    waited_in_ = piece_of_work::current();
    note_.begin({[](void* self) { static_cast<hook*>(self)->on_cancel(); }, &hook_});
    return this->make_task();
  }

  void complete() noexcept {
    if (left_.try_leave(*this)) return;
    tidy_up();
    this->finish();
  }

  // Resumed here, the waiter would hold up the one who has served it while other threads of their
  // pool stand idle, and any number of functions that share a lock would end up on one thread.
  void complete_in_parallel() noexcept {
    if (!waited_in_.is_beside_current() || simulating) return complete();
    tidy_up();
    if (const waiter* woken = this->state().announce(shared_state_base::finished_in_operation))
      wake_in_own_pool(*woken);
  }

  bool withdraw(withdrawal) noexcept override {
    bool is_served = false;
    {
      const std::lock_guard hold(owner->lock);
      is_served = this->result().kind() != holds::nothing;
      if (!is_served) unlink(), this->result().set_error(cancellation_error());
    }
    is_served ? left_.complete_now(*this) : complete();
    return true;
  }

protected:
  const owner_reference<Owner> owner;

private:
  struct hook final : cancellation_hook {
    explicit hook(queued_wait& of) noexcept : wait(of) {}
    void on_cancel() override { wait.withdraw(withdrawal::late); }

    queued_wait& wait;
  };

  virtual void drop_payload() noexcept {}

  MOVENEXT_INLINE void tidy_up() noexcept {
    note_.end();
    hook_.detach();
    drop_payload();
  }

  hook hook_{*this};
  wait_note note_;
  piece_of_work waited_in_;
  [[no_unique_address]] left_for_loop<queued_wait> left_;
};

// Waiters that have been served under a lock, and are completed at the end of the scope. Declare it
// before the lock guard.
template <class Wait> class served_waits {
public:
  served_waits() = default;
  served_waits(const served_waits&) = delete;
  served_waits& operator=(const served_waits&) = delete;
  MOVENEXT_INLINE ~served_waits() {
    if (!waits_.empty()) complete_all();
  }

  // What they have waited for is ending, and may be gone soon. So none is left to resume later.
  void note_end() noexcept { is_ending_ = true; }

  // Takes the first of `queue`, whose result the caller then stores. Null if there is none.
  Wait* take_from(intrusive_list<Wait>& queue) noexcept {
    Wait* first = queue.pop_front();
    if (first) waits_.push_back(*first);
    return first;
  }

private:
  MOVENEXT_NOINLINE void complete_all() noexcept {
    while (Wait* wait = waits_.pop_front())
      is_ending_ ? wait->complete() : wait->complete_in_parallel();
  }

  intrusive_list<Wait> waits_;
  bool is_ending_ = false;
};

} // namespace movenext::detail
