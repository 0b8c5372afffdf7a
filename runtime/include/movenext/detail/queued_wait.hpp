// Waiting in line, with a token: the shared part of the semaphore and the channel.
#pragma once

#include <movenext/cancellation_token.hpp>
#include <movenext/detail/intrusive_list.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/detail/promise.hpp>
#include <movenext/detail/relay.hpp>

#include <memory>
#include <mutex>
#include <utility>

namespace movenext::detail {

// A place in a queue that `lock` guards. Whoever takes it out stores its result, lets go of the
// lock, and completes it. `Payload` is what the waiter brings along.
template <class T, class Payload = std::nullptr_t>
class queued_wait final : public list_node, public relay<queued_wait<T, Payload>>, public pooled {
public:
  // Needs the lock.
  template <class... From>
  static task<T> join(intrusive_list<queued_wait>& queue, std::mutex& lock,
                      cancellation_token&& token, From&&... payload) {
    task<T> waiting;
    auto* node = new queued_wait(waiting, lock, std::forward<From>(payload)...);
    if (node->hook_.attach(token_access::state(std::move(token))))
      queue.push_back(*node);
    else
      retire(node).set_error(cancellation_error());
    return waiting;
  }

  // Goes through `wake`, because a result that nobody takes may itself complete the next in line.
  void complete() noexcept { wake(*this); }
  // Comes first, and for a whole batch: whoever resumes may destroy the queue and its lock.
  void stop_listening() noexcept { hook_.detach(); }

  void on_wake() noexcept {
    outcome<T> delivered(std::move(result));
    retire(this).finish(delivered);
  }

  promise<T> done;
  outcome<T> result;
  Payload payload;

private:
  struct hook final : cancellation_hook {
    hook(queued_wait& node, std::mutex& queue_lock) noexcept : owner(node), lock(queue_lock) {}

    void on_cancel() override {
      {
        const std::lock_guard<std::mutex> hold(lock);
        if (owner.result.kind() != holds::nothing) return; // It has been served.
        owner.unlink();
        owner.result.set_error(cancellation_error());
      }
      detach();
      owner.complete();
    }

    queued_wait& owner;
    std::mutex& lock;
  };

  template <class... From>
  queued_wait(task<T>& consumer, std::mutex& lock, From&&... from)
      : done(consumer), payload(std::forward<From>(from)...), hook_(*this, lock) {}

  hook hook_;
};

// Waiters that have been served under a lock, and are completed at the end of the scope. Declare it
// before the lock guard.
template <class Wait> class served_waits {
public:
  served_waits() = default;
  served_waits(const served_waits&) = delete;
  served_waits& operator=(const served_waits&) = delete;
  ~served_waits() {
    if (waits_.empty()) return;
    intrusive_list<Wait> silenced;
    while (Wait* wait = waits_.pop_front()) {
      wait->stop_listening();
      silenced.push_back(*wait);
    }
    while (Wait* wait = silenced.pop_front()) wait->complete();
  }

  // Takes the first of `queue`, whose result the caller then stores. Null if there is none.
  Wait* take_from(intrusive_list<Wait>& queue) noexcept {
    Wait* first = queue.pop_front();
    if (first) waits_.push_back(*first);
    return first;
  }

private:
  intrusive_list<Wait> waits_;
};

} // namespace movenext::detail
