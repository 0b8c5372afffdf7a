// The items of a channel, and who waits for them. It lives as long as any task of the channel's.
#pragma once

#include <movenext/detail/queued_wait.hpp>
#include <movenext/detail/ring.hpp>
#include <movenext/port/error_ptr.hpp>

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <utility>

namespace movenext::detail {

// Its functions need the lock. Receivers wait only while there is no item, and senders only while
// there is no room, so only one of the two queues is ever in use.
template <class T, class Buffer = ring<T>>
struct channel_state : wait_owner<channel_state<T, Buffer>> {
  using sending = queued_wait<void, channel_state>;
  using receiving = queued_wait<std::optional<T>, channel_state>;

  struct sender final : sending {
    sender(channel_state& of, T&& value) : sending(of), item(std::in_place, std::move(value)) {}

    // Dropping the task must not lose the item.
    bool withdraw(withdrawal why) noexcept override {
      return why == withdrawal::late && sending::withdraw(why);
    }
    void drop_payload() noexcept override { item.reset(); }

    std::optional<T> item;
  };

  // Even a receive that need not wait has one, since its item may come back.
  struct receiver final : receiving {
    explicit receiver(channel_state& of) noexcept : receiving(of) { this->awaits_input = true; }

    bool take_back() noexcept override {
      if (!this->result().get() || !this->owner.is_there()) return false;
      served_waits<receiving> served;
      const std::lock_guard hold(this->owner->lock);
      return this->owner->put_back(*this, served);
    }

    std::uint64_t number = 0; // Of its item, in the order in which they first left the channel.
  };

  explicit channel_state(std::size_t limit) : capacity(limit) {
    if constexpr (is_bare_metal<T>) {
      constexpr std::size_t most_for_interrupts = 256; // They cannot make the buffer grow.
      while (buffer.capacity() < capacity && buffer.capacity() < most_for_interrupts) buffer.grow();
    }
  }

  bool has_room() const noexcept { return buffer.size() + returned_count < capacity; }
  bool has_new_item() const noexcept { return !buffer.empty() || !senders.empty(); }

  // Counts a send. True now and then while the senders are far ahead of the receivers.
  bool is_time_to_give_way() noexcept {
    constexpr std::size_t period = 1024;
    return buffer.size() > period && ++sends_ahead % period == 0;
  }

  // Takes the value only if it returns true.
  template <class From> bool offer(From&& value, served_waits<receiving>& served) {
    if (!receivers.empty()) {
      hand_over(std::forward<From>(value), ++taken, served);
      return true;
    }
    if (!has_room() || (is_interrupting() && buffer.size() == buffer.capacity())) return false;
    buffer.push(std::forward<From>(value));
    return true;
  }

  template <class From>
  void hand_over(From&& value, std::uint64_t number, served_waits<receiving>& served) {
    receivers.front()->result().set_value(std::in_place, std::forward<From>(value));
    static_cast<receiver*>(served.take_from(receivers))->number = number;
  }

  // Needs `has_new_item()`. Calls `receive(item)`, and removes the item unless that throws.
  template <class Receive> void take_new(Receive receive, served_waits<sending>& served) {
    if (buffer.empty()) {
      receive(std::move(*static_cast<sender*>(senders.front())->item));
      served.take_from(senders)->result().set_value();
    } else {
      receive(std::move(buffer.front()));
      buffer.drop_front();
      refill(served);
      // A buffer that has reached its limit stays, and so needs no more memory.
      if (buffer.empty() && buffer.capacity() < capacity) buffer.shrink();
    }
  }

  // Needs `returned` not to be empty.
  receiver& take_returned(served_waits<sending>& served) noexcept {
    receiver& first = *returned.pop_front();
    --returned_count;
    refill(served);
    return first;
  }

  // An item that nobody read is ahead of all that left after it, or have not left. It stays in its
  // receiver, so this needs no memory. Returns whether that is kept.
  bool put_back(receiver& unread, served_waits<receiving>& served) noexcept {
    if (is_gone) return false;
    while (!receivers.empty()) {
      MOVENEXT_TRY {
        hand_over(std::move(*unread.result().get()), unread.number, served);
        return false;
      }
      MOVENEXT_CATCH_ALL { served.take_from(receivers)->result().set_error(current_exception()); }
    }
    const bool is_last = returned.empty() || returned.back()->number < unread.number;
    receiver* successor = is_last ? nullptr : returned.front();
    while (successor && successor->number < unread.number) successor = returned.after(*successor);
    returned.insert_before(successor, unread);
    ++returned_count;
    unread.is_unread = false;
    return true;
  }

  // Gives a free place to the first sender whose item can be moved.
  void refill(served_waits<sending>& served) noexcept {
    while (!senders.empty() && has_room()) {
      auto& first = *static_cast<sender*>(served.take_from(senders));
      MOVENEXT_TRY {
        buffer.push(std::move(*first.item));
        first.result().set_value();
      }
      MOVENEXT_CATCH_ALL { first.result().set_error(current_exception()); }
    }
  }

  // Returns false if it is closed already.
  bool close(error_ptr reason, served_waits<receiving>& ended,
             served_waits<sending>& refused) noexcept {
    if (swap_in(is_closed, true)) return false;
    error = std::move(reason);
    ended.note_end(), refused.note_end();
    while (receiving* next = ended.take_from(receivers)) store_end(next->result());
    while (sending* next = refused.take_from(senders))
      next->result().set_error(make_error<channel_closed>());
    return true;
  }

  void store_end(outcome<std::optional<T>>& result) const noexcept {
    if (error)
      result.set_error(error);
    else
      result.set_value();
  }

  const std::size_t capacity;
  Buffer buffer;
  intrusive_list<receiver> returned; // Ahead of the buffer, and oldest first. Owned.
  std::size_t returned_count = 0, sends_ahead = 0;
  std::uint64_t taken = 0;
  intrusive_list<sending> senders;
  intrusive_list<receiving> receivers;
  error_ptr error;
  bool is_closed = false, is_gone = false;
};

} // namespace movenext::detail
