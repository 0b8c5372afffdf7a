#pragma once

#include <movenext/detail/queued_wait.hpp>
#include <movenext/ready.hpp>

#include <cstddef>
#include <mutex>
#include <utility>

namespace movenext {

// Hands out a limited number of permits, in the order they were asked for. It must outlive them.
class async_semaphore {
public:
  // Goes back to the semaphore when it is destroyed, on any thread.
  class [[nodiscard]] permit {
  public:
    permit() = default;
    permit(permit&& other) noexcept : owner_(std::exchange(other.owner_, nullptr)) {}
    permit& operator=(permit&& other) noexcept {
      permit incoming(std::move(other));
      std::swap(owner_, incoming.owner_);
      return *this;
    }
    ~permit() { release(); }

    explicit operator bool() const noexcept { return owner_ != nullptr; }

    // Gives it back early.
    void release() noexcept {
      if (owner_) std::exchange(owner_, nullptr)->give_back();
    }

  private:
    friend async_semaphore;
    explicit permit(async_semaphore& owner) noexcept : owner_(&owner) {}

    async_semaphore* owner_ = nullptr;
  };

  explicit async_semaphore(std::size_t permits) noexcept : available_(permits) {}
  async_semaphore(const async_semaphore&) = delete;
  async_semaphore& operator=(const async_semaphore&) = delete;

  // Whoever still waits gets broken_promise.
  ~async_semaphore() {
    detail::served_waits<wait> served;
    const std::lock_guard<std::mutex> hold(lock_);
    while (wait* next = served.take_from(waiting_))
      next->result.set_error(detail::make_error<broken_promise>());
  }

  task<permit> acquire(cancellation_token token = {}) {
    if (token.is_cancellation_requested()) return from_canceled<permit>();
    const std::lock_guard<std::mutex> hold(lock_);
    if (available_ == 0) return wait::join(waiting_, lock_, std::move(token));
    --available_;
    return from_result(permit(*this));
  }

  // An empty permit if none is free.
  permit try_acquire() noexcept {
    const std::lock_guard<std::mutex> hold(lock_);
    if (available_ == 0) return {};
    --available_;
    return permit(*this);
  }

  std::size_t available() const noexcept {
    const std::lock_guard<std::mutex> hold(lock_);
    return available_;
  }

private:
  using wait = detail::queued_wait<permit>;

  // The permit passes straight to the first in line, so nobody can overtake.
  void give_back() noexcept {
    detail::served_waits<wait> served;
    const std::lock_guard<std::mutex> hold(lock_);
    if (wait* next = served.take_from(waiting_))
      next->result.set_value(permit(*this));
    else
      ++available_;
  }

  mutable std::mutex lock_;
  std::size_t available_;
  detail::intrusive_list<wait> waiting_;
};

} // namespace movenext
