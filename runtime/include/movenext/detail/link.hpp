// How a backtrace gets from a task to whoever waits for it, past the runtime's own waiters.
// utils/gdb/async_bt.py reads the same structures.
#pragma once

#include <movenext/port/atomic.hpp>
#include <movenext/port/mutex.hpp>
#include <movenext/port/waking.hpp>

#include <cstdint>

namespace movenext::detail {

// Holds the address of a waiter, in the form of a shared state's word.
using waiter_word = atomic<std::uintptr_t>;

inline const waiter_word no_waiter{0};

// A waiter that is not a paused function. Its continuation's argument is its own address, plus one
// if it needs its context or calls the user's code, and so must not pass for a relay.
struct link : waiter {
  static const link* of(const waiter& node) noexcept {
    const std::uintptr_t distance = reinterpret_cast<std::uintptr_t>(node.resume.argument()) -
                                    reinterpret_cast<std::uintptr_t>(&node);
    return distance <= 1 ? static_cast<const link*>(&node) : nullptr;
  }

  continuation calling(continuation::function_type function) noexcept {
    return {function, reinterpret_cast<char*>(this) + 1};
  }
  static link& from_argument(void* argument) noexcept {
    void* address = static_cast<char*>(argument) - 1;
    return *static_cast<link*>(address);
  }

  // That of the task which cannot finish before this is woken or withdrawn. Null if it is unknown.
  const waiter_word* onward;
};

inline namespace process_wide {
// Set once a function with a description has run.
MOVENEXT_PER_PROCESS(atomic<bool>, chain_walk_is_possible, {false});
MOVENEXT_PER_PROCESS(atomic<bool>, chain_walk_is_under_way, {false});
} // namespace process_wide

// A backtrace reads the functions that wait for its own thread, which therefore rest. Only a waiter
// that is withdrawn could let them go on, so whoever withdraws one calls `let_finish` first.
class chain_walk {
public:
  chain_walk() : hold_(lock()) { chain_walk_is_under_way.store(true, std::memory_order_relaxed); }
  chain_walk(const chain_walk&) = delete;
  chain_walk& operator=(const chain_walk&) = delete;
  ~chain_walk() { chain_walk_is_under_way.store(false, std::memory_order_release); }

  // The walk has written the word that the waiter was withdrawn from, which publishes the flag.
  static void let_finish() noexcept {
    if (MOVENEXT_UNLIKELY(chain_walk_is_under_way.load(std::memory_order_acquire))) wait();
  }

  // Also guards the lists that a walk searches.
  static mutex& lock() noexcept { return backtraces_lock(); }

private:
  MOVENEXT_COLD static void wait() noexcept { const std::lock_guard<mutex> hold(lock()); }

  std::lock_guard<mutex> hold_;
};

} // namespace movenext::detail
