#pragma once

#include <movenext/detail/part_ending.hpp>
#include <movenext/detail/queued_wait.hpp>
#include <movenext/ready.hpp>

#include <cstddef>
#include <mutex>
#include <utility>

namespace movenext {

// Hands out a limited number of permits, in the order they were asked for.
class async_semaphore {
  struct state;

public:
  // Goes back to the semaphore when it is destroyed, on any thread, or else nowhere if that is
  // gone.
  class [[nodiscard]] permit {
  public:
    permit() = default;
    permit(permit&& other) noexcept : owner_(detail::swap_in(other.owner_, nullptr)) {}
    permit& operator=(permit&& other) noexcept {
      permit incoming(std::move(other));
      std::swap(owner_, incoming.owner_);
      return *this;
    }
    ~permit() { release(); }

    explicit operator bool() const noexcept { return owner_ != nullptr; }

    // Gives it back early.
    void release() noexcept {
      if (owner_) give_back(*detail::swap_in(owner_, nullptr));
    }

  private:
    friend async_semaphore;
    explicit permit(state& owner) noexcept : owner_(&owner) {}

    state* owner_ = nullptr;
  };

  explicit async_semaphore(std::size_t permits) : state_(permits) {}
  async_semaphore(const async_semaphore&) = delete;
  async_semaphore& operator=(const async_semaphore&) = delete;

  // Whoever still waits gets broken_promise.
  ~async_semaphore() {
    const detail::part_ending scope(this);
    detail::served_waits<wait> served;
    served.note_end();
    const std::lock_guard hold(state_->lock);
    state_->is_held_by_permits = state_->available != state_->total;
    if (state_->is_held_by_permits) state_->hold();
    while (wait* next = served.take_from(state_->waiting))
      next->result().set_error(detail::make_error<broken_promise>());
  }

  // Dropping the task gives up its place in line, or its permit.
  task<permit> acquire(cancellation_token token = {}) {
    if (token.is_cancellation_requested()) return from_canceled<permit>();
    const std::lock_guard hold(state_->lock);
    if (state_->available == 0) return (new wait(*state_))->join(state_->waiting, std::move(token));
    --state_->available;
    return from_result(permit(*state_));
  }

  // An empty permit if none is free.
  permit try_acquire() noexcept {
    const std::lock_guard hold(state_->lock);
    if (state_->available == 0) return {};
    --state_->available;
    return permit(*state_);
  }

  std::size_t available() const noexcept {
    const std::lock_guard hold(state_->lock);
    return state_->available;
  }

private:
  using wait = detail::queued_wait<permit, state>;

  // It outlives the semaphore if a permit does, as in a function that is abandoned later.
  struct state : detail::wait_owner<state> {
    explicit state(std::size_t permits) noexcept : total(permits), available(permits) {}

    const std::size_t total;
    std::size_t available;
    detail::intrusive_list<wait> waiting;
    bool is_held_by_permits = false; // From the semaphore's end until the last permit is back.
  };

  // The permit passes straight to the first in line, so nobody can overtake.
  static void give_back(state& to) noexcept {
    detail::served_waits<wait> served;
    {
      const std::lock_guard hold(to.lock);
      if (wait* next = served.take_from(to.waiting)) return next->result().set_value(permit(to));
      if (++to.available != to.total || !detail::swap_in(to.is_held_by_permits, false)) return;
    }
    to.let_go();
  }

  const detail::owner_keeper<state> state_;
};

} // namespace movenext
