// A paused function remembers its context, and may be woken long after that scheduler is gone. So
// it keeps a number, not an address: a place in this table, and how often the place had been given
// out. Pausing then needs no reference count, and a place can be used again at once.
#pragma once

#include <movenext/detail/thread_state.hpp>
#include <movenext/port/process.hpp>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <thread>

namespace movenext::detail {

// What the core of the runtime needs of a scheduler.
struct MOVENEXT_SHARED post_target {
  virtual ~post_target() = default;
  virtual void post(continuation work) = 0;

  // Whether a thread with this context calls `run_until` instead of sleeping. It may refuse both.
  virtual bool runs_while_blocked() const { return false; }
  // Runs the work that is posted, until some of that has set the flag.
  virtual void run_until(const bool&) {}
};

// From the top, an id is 32 bits of generation, 30 of place, `ghost_bit` and a zero.
inline constexpr std::uint64_t ghost_bit = 2;

// The context in which the functions of `gone` are abandoned. It is equal to none of theirs, so
// whatever they wake takes the long way, and it has no scheduler.
constexpr context_id ghost_of(context_id gone) noexcept {
  return context_id{static_cast<std::uint64_t>(gone) | ghost_bit};
}
constexpr bool is_ghost(context_id id) noexcept {
  return (static_cast<std::uint64_t>(id) & ghost_bit) != 0;
}

// One place.
struct context_entry {
  // The generation, which is odd while it has an owner, above the number of visitors.
  std::atomic<std::uint64_t> state{0};
  post_target* owner = nullptr;
  std::uint32_t next_free = 0;
};

struct context_table {
  // Block n has the places from 2^n on, and never moves. There is no place zero.
  context_entry* blocks[30];
  std::uint32_t last_place, first_free;
};

class context_visit;

inline namespace process_wide {
MOVENEXT_PER_PROCESS(context_table, contexts, {});
MOVENEXT_PER_THREAD(const context_visit*, innermost_visit, nullptr);
} // namespace process_wide

inline constexpr unsigned generation_shift = 32, place_shift = 2;
inline constexpr std::uint64_t one_generation = std::uint64_t{1} << generation_shift;

constexpr std::uint32_t place_of(context_id id) noexcept {
  return static_cast<std::uint32_t>(id) >> place_shift;
}
constexpr unsigned block_of(std::uint32_t place) noexcept { return highest_bit(place); }
inline context_entry& entry_at(std::uint32_t place) noexcept {
  return contexts.blocks[block_of(place)][place ^ 1U << block_of(place)];
}
constexpr bool is_current(std::uint64_t state, context_id id) noexcept {
  return (state ^ static_cast<std::uint64_t>(id)) < one_generation;
}

inline void forget_other_visitors() noexcept;

// Needs the lock of the contexts.
inline context_id enter_context(post_target& owner) {
  process.forget_visitors = &forget_other_visitors;
  std::uint32_t place = contexts.first_free;
  if (place) {
    contexts.first_free = entry_at(place).next_free;
  } else {
    place = contexts.last_place + 1;
    if (!contexts.blocks[block_of(place)])
      contexts.blocks[block_of(place)] = new context_entry[place];
    contexts.last_place = place;
  }
  context_entry& entry = entry_at(place);
  entry.owner = &owner;
  // Release: the generation publishes the owner.
  const std::uint64_t state = entry.state.fetch_add(one_generation, std::memory_order_release);
  return context_id{(state / one_generation + 1) * one_generation | place << place_shift};
}

// The scheduler of the calling thread's own context, which no other thread may destroy meanwhile.
inline post_target* own_scheduler() noexcept {
  const context_id id = this_thread.context;
  if (id == context_id::none || is_ghost(id)) return nullptr;
  const context_entry& entry = entry_at(place_of(id));
  // Relaxed: the id itself came to this thread after the owner was stored.
  return is_current(entry.state.load(std::memory_order_relaxed), id) ? entry.owner : nullptr;
}

// Keeps any context's scheduler from going, if it has not gone yet. It is no lock, since `post` may
// take locks of its own, or run the work there and then.
class context_visit {
public:
  explicit context_visit(context_id id) noexcept {
    if (is_ghost(id)) return;
    context_entry& entry = entry_at(place_of(id));
    std::uint64_t state = entry.state.load(std::memory_order_relaxed);
    do {
      if (!is_current(state, id)) return;
    } while (!entry.state.compare_exchange_weak(state, state + 1, std::memory_order_acquire,
                                                std::memory_order_relaxed));
    entry_ = &entry;
  }
  context_visit(const context_visit&) = delete;
  context_visit& operator=(const context_visit&) = delete;
  ~context_visit() {
    innermost_visit = outer_;
    // Release: the visit comes before the scheduler's destruction.
    if (entry_) entry_->state.fetch_sub(1, std::memory_order_release);
  }

  post_target* owner() const noexcept { return entry_ ? entry_->owner : nullptr; }

  // Once this returns, no other thread is visiting the scheduler, and none will.
  static void end_context(context_id id) noexcept {
    context_entry& entry = entry_at(place_of(id));
    if (!is_current(entry.state.load(std::memory_order_relaxed), id)) return;
    entry.state.fetch_add(one_generation, std::memory_order_relaxed);
    std::uint64_t own = 0;
    for (const context_visit* visit = innermost_visit; visit; visit = visit->outer_)
      own += visit->entry_ == &entry;
    while (entry.state.load(std::memory_order_acquire) % one_generation != own)
      std::this_thread::yield();
    // A place that has run out of generations is never used again.
    if (entry.state.load(std::memory_order_relaxed) < one_generation) return;
    const std::lock_guard<std::mutex> hold(process.locks.contexts);
    entry.next_free = swap_in(contexts.first_free, place_of(id));
  }

private:
  friend void forget_other_visitors() noexcept;

  context_entry* entry_ = nullptr;
  const context_visit* outer_ = swap_in(innermost_visit, this);
};

// In the child of a `fork`, the visits of other threads never end.
inline void forget_other_visitors() noexcept {
  // Relaxed: there is only this thread.
  for (std::uint32_t place = 1; place <= contexts.last_place; ++place)
    entry_at(place).state.fetch_and(~(one_generation - 1), std::memory_order_relaxed);
  for (const context_visit* visit = innermost_visit; visit; visit = visit->outer_)
    if (visit->entry_) visit->entry_->state.fetch_add(1, std::memory_order_relaxed);
}

} // namespace movenext::detail
