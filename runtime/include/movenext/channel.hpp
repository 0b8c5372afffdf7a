#pragma once

#include <movenext/detail/channel_state.hpp>
#include <movenext/detail/fixed_ring.hpp>
#include <movenext/detail/part_ending.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/ready.hpp>

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
#include <utility>

namespace movenext {
namespace detail {
template <class T> class completion_order;
inline constexpr auto any_capacity = static_cast<std::size_t>(-1);
} // namespace detail

// A queue between any number of senders and receivers, each served in order. A sender waits while
// `capacity` items are buffered; with capacity 0, until a receiver takes its item.
template <class T, std::size_t Capacity = detail::any_capacity> class channel {
  static constexpr bool is_fixed = Capacity != detail::any_capacity;
  static_assert(
      is_fixed || detail::has_heap<T>,
      "a channel<T> that grows needs a heap, and MOVENEXT_NO_HEAP is defined: use a channel<T, N>");

public:
  // The buffer grows on demand, so a huge capacity costs nothing.
  explicit channel(std::size_t capacity) : state_(capacity) {
    static_assert(!is_fixed, "the capacity of a channel<T, N> is N");
  }
  // The buffer has a fixed size.
  template <bool IsFixed = is_fixed, std::enable_if_t<IsFixed, int> = 0>
  channel() : state_(Capacity) {}
  channel(const channel&) = delete;
  channel& operator=(const channel&) = delete;
  ~channel() {
    const detail::part_ending scope(this);
    close();
    {
      const std::lock_guard hold(state_->lock);
      state_->is_gone = true;
    }
    state_->buffer.reset(); // The items go with the channel, and not with its last task.
    while (receiver* unread = state_->returned.pop_front()) destroy(*unread);
  }

  // Throws channel_closed if the channel is closed before the item is accepted.
  task<> send(T value, cancellation_token token = {}) {
    if (token.is_cancellation_requested()) return from_canceled();
    served_receivers served;
    {
      const std::lock_guard hold(state_->lock);
      if (state_->is_closed) return from_exception(detail::make_error<channel_closed>());
      if (!state_->offer(std::move(value), served))
        // NOLINTNEXTLINE(bugprone-use-after-move): `offer` takes the value only if it succeeds.
        return (new sender(*state_, std::move(value)))->join(state_->senders, std::move(token));
      if (MOVENEXT_LIKELY(!state_->is_time_to_give_way())) return completed_task();
    }
    // Senders that never pause could keep every thread of a pool from the receivers.
    return detail::giving_way::start();
  }

  // Gives nothing once the channel is closed and drained, or throws what it was closed with.
  // Dropping the task gives up its place in line, or puts back the item if that was never read.
  task<std::optional<T>> receive(cancellation_token token = {}) {
    if (token.is_cancellation_requested()) return from_canceled<std::optional<T>>();
    served_senders served;
    const std::lock_guard hold(state_->lock);
    if (!state_->returned.empty()) return state_->take_returned(served).make_finished_task();
    if (state_->has_new_item()) return receive_now(served);
    if (!state_->is_closed)
      return (new receiver(*state_))->join(state_->receivers, std::move(token));
    task<std::optional<T>> end;
    state_->store_end(detail::task_access::local(end));
    return end;
  }

  // False, leaving `value` as it was, if the channel is full or closed.
  bool try_send(T&& value) { return try_offer(std::move(value)); }
  bool try_send(const T& value) { return try_offer(value); }

  // Nothing if no item is there now.
  std::optional<T> try_receive() {
    std::optional<T> item;
    served_senders served;
    const std::lock_guard hold(state_->lock);
    if (receiver* unread = state_->returned.front()) {
      item.emplace(std::move(*unread->result().get()));
      destroy(state_->take_returned(served));
    } else if (state_->has_new_item()) {
      state_->take_new([&](T&& first) { item.emplace(std::move(first)); }, served);
    }
    return item;
  }

  // Buffered items can still be received. Only the first call has an effect, and returns true.
  bool close(detail::error_ptr error = nullptr) noexcept {
    served_receivers ended;
    served_senders refused;
    const std::lock_guard hold(state_->lock);
    return state_->close(std::move(error), ended, refused);
  }

private:
  template <class> friend class detail::completion_order;

  using state = detail::channel_state<
      T, std::conditional_t<is_fixed, detail::fixed_ring<T, Capacity>, detail::ring<T>>>;
  using sender = typename state::sender;
  using receiver = typename state::receiver;
  using served_senders = detail::served_waits<typename state::sending>;
  using served_receivers = detail::served_waits<typename state::receiving>;

  // For `group_wait`.
  friend void movenext_end_waits(channel& ending) noexcept { ending.close(); }

  static void destroy(receiver& unread) noexcept {
    unread.result().clear();
    delete &unread;
  }

  template <class From> bool try_offer(From&& value) {
    served_receivers served;
    const std::lock_guard hold(state_->lock);
    return !state_->is_closed && state_->offer(std::forward<From>(value), served);
  }

  // Needs the lock.
  task<std::optional<T>> receive_now(served_senders& served) {
    auto made = std::make_unique<receiver>(*state_);
    state_->take_new([&](T&& first) { made->result().set_value(std::in_place, std::move(first)); },
                     served);
    made->number = ++state_->taken;
    return made.release()->make_finished_task();
  }

  const detail::owner_keeper<state> state_;
};

} // namespace movenext
