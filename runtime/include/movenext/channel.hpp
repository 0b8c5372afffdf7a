#pragma once

#include <movenext/detail/queued_wait.hpp>
#include <movenext/detail/ring.hpp>
#include <movenext/ready.hpp>

#include <cstddef>
#include <exception>
#include <mutex>
#include <optional>
#include <utility>

namespace movenext {

// A queue between any number of senders and receivers, each served in order. A sender waits while
// `capacity` items are buffered; with capacity 0, until a receiver takes its item.
template <class T> class channel {
public:
  // The buffer grows on demand, so a huge capacity costs nothing.
  explicit channel(std::size_t capacity) noexcept : capacity_(capacity) {}
  channel(const channel&) = delete;
  channel& operator=(const channel&) = delete;
  ~channel() { close(); }

  // Throws channel_closed if the channel is closed before the item is accepted.
  task<> send(T value, cancellation_token token = {}) {
    if (token.is_cancellation_requested()) return from_canceled();
    detail::served_waits<receiver> served;
    const std::lock_guard<std::mutex> hold(lock_);
    if (closed_) return from_exception(detail::make_error<channel_closed>());
    if (offer(std::move(value), served)) return completed_task();
    // NOLINTNEXTLINE(bugprone-use-after-move): `offer` takes the value only if it succeeds.
    return sender::join(senders_, lock_, std::move(token), std::move(value));
  }

  // Gives nothing once the channel is closed and drained, or throws what it was closed with.
  task<std::optional<T>> receive(cancellation_token token = {}) {
    if (token.is_cancellation_requested()) return from_canceled<std::optional<T>>();
    detail::served_waits<sender> served;
    const std::lock_guard<std::mutex> hold(lock_);
    if (has_item()) return from_result(take(served));
    if (!closed_) return receiver::join(receivers_, lock_, std::move(token));
    task<std::optional<T>> end;
    store_end(detail::task_access::local(end));
    return end;
  }

  // False, leaving `value` as it was, if the channel is full or closed.
  bool try_send(T&& value) { return try_offer(std::move(value)); }
  bool try_send(const T& value) { return try_offer(value); }

  // Nothing if no item is there now.
  std::optional<T> try_receive() {
    detail::served_waits<sender> served;
    const std::lock_guard<std::mutex> hold(lock_);
    return has_item() ? take(served) : std::nullopt;
  }

  // Buffered items can still be received. Only the first call has an effect, and returns true.
  bool close(std::exception_ptr error = nullptr) noexcept {
    detail::served_waits<receiver> ended;
    detail::served_waits<sender> refused;
    const std::lock_guard<std::mutex> hold(lock_);
    if (std::exchange(closed_, true)) return false;
    error_ = std::move(error);
    while (receiver* next = ended.take_from(receivers_)) store_end(next->result);
    while (sender* next = refused.take_from(senders_))
      next->result.set_error(detail::make_error<channel_closed>());
    return true;
  }

private:
  using sender = detail::queued_wait<void, T>;
  using receiver = detail::queued_wait<std::optional<T>>;

  template <class From> bool try_offer(From&& value) {
    detail::served_waits<receiver> served;
    const std::lock_guard<std::mutex> hold(lock_);
    return !closed_ && offer(std::forward<From>(value), served);
  }

  // The rest need the lock. Receivers wait only while there is no item, so only one of the two
  // queues is ever in use.

  template <class From> bool offer(From&& value, detail::served_waits<receiver>& served) {
    if (receiver* first = receivers_.front()) {
      first->result.set_value(std::in_place, std::forward<From>(value));
      served.take_from(receivers_);
      return true;
    }
    if (buffer_.size() == capacity_) return false;
    buffer_.push(std::forward<From>(value));
    return true;
  }

  bool has_item() const noexcept { return !buffer_.empty() || !senders_.empty(); }

  std::optional<T> take(detail::served_waits<sender>& served) {
    const bool buffered = !buffer_.empty();
    std::optional<T> item(std::in_place,
                          std::move(buffered ? buffer_.front() : senders_.front()->payload));
    if (buffered) {
      buffer_.drop_front();
      refill(served);
    } else {
      served.take_from(senders_)->result.set_value();
    }
    return item;
  }

  // Gives the free place to the first sender whose item can be moved.
  void refill(detail::served_waits<sender>& served) noexcept {
    while (sender* first = served.take_from(senders_)) {
      MOVENEXT_TRY {
        buffer_.push(std::move(first->payload));
        return first->result.set_value();
      }
      MOVENEXT_CATCH_ALL { first->result.set_error(std::current_exception()); }
    }
  }

  void store_end(detail::outcome<std::optional<T>>& result) const noexcept {
    if (error_)
      result.set_error(error_);
    else
      result.set_value();
  }

  std::mutex lock_;
  const std::size_t capacity_;
  detail::ring<T> buffer_;
  detail::intrusive_list<sender> senders_;
  detail::intrusive_list<receiver> receivers_;
  std::exception_ptr error_;
  bool closed_ = false;
};

} // namespace movenext
