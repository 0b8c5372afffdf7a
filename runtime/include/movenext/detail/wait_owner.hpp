// The state of a channel or a semaphore lives as long as that does, or as any of its waits.
#pragma once

#include <movenext/port/atomic.hpp>
#include <movenext/port/hand_off.hpp>

#include <cstddef>

namespace movenext::detail {

// A base of that state. Holds are taken under the lock, and so need no atomic operation. Those that
// have ended are counted apart, in steps of two. The keeper's end joins the counts and makes them
// odd, so either may wrap around.
template <class State> class wait_owner {
public:
  // Needs the lock.
  void hold() noexcept { taken_ += 2; }
  void let_go() noexcept { add(2); }
  // No hold may be taken afterwards.
  void lose_keeper() noexcept { add(1 - taken_); }

  brief_lock lock;

private:
  // Acquire-release: every use on another thread comes before the deletion.
  void add(std::size_t amount) noexcept {
    if (MOVENEXT_UNLIKELY(ended_.fetch_add(amount, std::memory_order_acq_rel) + amount == 1)) end();
  }
  MOVENEXT_COLD void end() noexcept { delete static_cast<State*>(this); }

  std::size_t taken_ = 0;
  atomic<std::size_t> ended_{0};
};

// The channel's or semaphore's own pointer.
template <class State> class owner_keeper {
public:
  template <class... From> explicit owner_keeper(From... from) : state_(new State(from...)) {}
  owner_keeper(const owner_keeper&) = delete;
  owner_keeper& operator=(const owner_keeper&) = delete;
  ~owner_keeper() { state_->lose_keeper(); }

  State& operator*() const noexcept { return *state_; }
  State* operator->() const noexcept { return state_; }

private:
  State* const state_;
};

// That of a wait. Making one needs the lock.
template <class State> class owner_reference {
public:
  explicit owner_reference(State& of) noexcept : state_(&of) { of.hold(); }
  owner_reference(const owner_reference&) = delete;
  owner_reference& operator=(const owner_reference&) = delete;
  ~owner_reference() { state_->let_go(); }

  static constexpr bool is_there() noexcept { return true; }
  State* operator->() const noexcept { return state_; }

private:
  State* const state_;
};

} // namespace movenext::detail
