// The state of a channel or a semaphore is a part of that, so it cannot live on for its waits.
// Instead it tells them when it goes. They have all been served by then.
#pragma once

#include <movenext/detail/intrusive_list.hpp>
#include <movenext/port/bare/hand_off.hpp>

#include <cstddef>

namespace movenext::detail {

template <class State> class owner_reference;

// A base of that state.
template <class State> class wait_owner {
public:
  // A permit must not outlive its semaphore.
  static void hold() noexcept {}
  static void let_go() noexcept {}

  static inline brief_lock lock;

protected:
  wait_owner() = default;
  ~wait_owner() {
    const interrupt_lock masked;
    while (references_.pop_front()) {
    }
  }

private:
  friend owner_reference<State>;

  intrusive_list<list_node> references_;
};

// The channel's or semaphore's own pointer.
template <class State> class owner_keeper {
public:
  explicit owner_keeper(std::size_t size) : state_(size) {}

  State& operator*() const noexcept { return state_; }
  State* operator->() const noexcept { return &state_; }

private:
  mutable State state_;
};

// That of a wait. Making one needs the lock.
template <class State> class owner_reference {
public:
  explicit owner_reference(State& of) noexcept : state_(&of) { of.references_.push_back(node_); }
  ~owner_reference() {
    const interrupt_lock masked;
    if (is_there()) node_.unlink();
  }

  // Otherwise only the lock may be used.
  bool is_there() const noexcept { return node_.is_linked(); }
  State* operator->() const noexcept { return state_; }

private:
  State* const state_;
  mutable list_node node_;
};

} // namespace movenext::detail
