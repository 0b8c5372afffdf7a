// What the rest of the runtime sees of a pool's thread: it takes jobs, and runs one in place for
// whoever is about to wait for it.
#pragma once

#include <movenext/detail/context_table.hpp>
#include <movenext/detail/job_deque.hpp>
#include <movenext/detail/shared_state.hpp>
#include <movenext/port/exception_state.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace movenext::detail {

// The workers of a pool that have nothing to do, in one word, which changes only when one runs out
// of work or finds some.
struct idle_count {
  static constexpr std::uint64_t one_asleep = 1, one_searching = std::uint64_t{1} << 32;

  std::uint64_t asleep() const noexcept { return word % one_searching; }
  std::uint64_t searching() const noexcept { return word / one_searching; }
  // Somebody is asleep, and nobody is searching.
  MOVENEXT_INLINE bool needs_waking() const noexcept { return word - 1 < one_searching - 1; }

  std::uint64_t word;
};

class MOVENEXT_SHARED worker;

inline namespace process_wide {
MOVENEXT_PER_THREAD(worker*, this_worker, nullptr);
} // namespace process_wide

class MOVENEXT_SHARED worker {
public:
  worker(const worker&) = delete;
  worker& operator=(const worker&) = delete;

  MOVENEXT_INLINE bool serves(const post_target& pool) const noexcept { return pool_ == &pool; }
  MOVENEXT_INLINE bool serves_default_pool() const noexcept {
    return default_when == static_cast<unsigned char>(this_thread.serves_exit);
  }

  MOVENEXT_INLINE bool try_fork(job added) noexcept {
    if (!jobs.try_push(added)) return false;
    announce();
    return true;
  }

  void fork(job added) {
    jobs.push(added);
    wake_another();
  }

  // Runs the job behind `state` if it is still here, and nothing else should come first.
  MOVENEXT_INLINE void join(shared_state_base& state, void* task) noexcept {
    const std::uint64_t count = started();
    if (MOVENEXT_LIKELY(count % checkpoint_period != 0 && may_nest(state)))
      if (const job* const found = jobs.try_take_newest(&state)) {
        count_start(count);
        return found->kind->run_in_place(&state, task);
      }
    join_slowly(state, task);
  }

  // The same for a thread that would otherwise block, and so could do nothing else anyway.
  void help(shared_state_base& state) noexcept {
    if (this_thread.hand_off) return;
    const scoped_value<registration*> registering(this_thread.registering, nullptr);
    const scoped_value<std::uintptr_t> no_jump(this_thread.counted_at, 0);
    const hidden_exceptions hidden;
    if (const job found = may_nest(state) ? take(state, SIZE_MAX) : job{}) found.starter()();
    const auto gives_way = [](job each) { return each.kind->only_gives_way; };
    // A job may destroy the pool.
    while (run_deferred(), this_worker == this && !state.is_finished()) {
      const job found = take_if(gives_way, SIZE_MAX);
      if (!found) return;
      found.kind->run_in_place(found.state, nullptr);
    }
  }

  post_target& pool() const noexcept { return *pool_; }
  bool has_fellows() const noexcept { return has_fellows_; }
  // Anywhere in its pool.
  virtual bool has_waiting_work() const noexcept = 0;

  // These two are for its own thread. The second puts some other work first, if any can be had.
  virtual void post(continuation work) = 0;
  virtual void post_behind_others(continuation work) = 0;

  // Counts the pieces of work that it has begun, in a range of its own. Relaxed: other threads use
  // it only to choose a victim.
  MOVENEXT_INLINE std::uint64_t started() const noexcept {
    return started_.load(std::memory_order_relaxed);
  }

protected:
  static constexpr std::uint64_t checkpoint_period = 16;

  worker(post_target& pool, std::uint64_t number, const std::atomic<std::uint64_t>& idle,
         bool has_barrier) noexcept
      : pool_(&pool), idle_(&idle), started_((number << 48) + 1), jobs(has_barrier) {}
  ~worker() = default;

  // Wakes a sleeper if nobody is searching.
  virtual void wake_another() noexcept = 0;
  // Comes once in each period. Returns false if other work has waited long enough.
  virtual bool pass_checkpoint() noexcept = 0;

  MOVENEXT_INLINE void count_start(std::uint64_t count) noexcept {
    started_.store(count + 1, std::memory_order_relaxed);
  }

  // Follows whatever adds a job, or has hidden one. A worker that goes to sleep counts itself,
  // passes the process barrier and looks for jobs, so this side needs no fence.
  MOVENEXT_INLINE void announce() noexcept {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    if (MOVENEXT_UNLIKELY(idle_count{idle_->load(std::memory_order_relaxed)}.needs_waking()))
      wake_another();
  }

  std::uintptr_t stack_floor = 0; // No job starts in place below it.
  // The value of `serves_exit`, if any, for which its pool is the default one.
  unsigned char default_when = 2;
  bool has_fellows_ = false;

private:
  static constexpr std::size_t reach_of_await = 32;

  // Relaxed: only the task's holder, which is this thread, can have put a waiter in the word.
  MOVENEXT_INLINE bool may_nest(const shared_state_base& state) const noexcept {
    return (state.word.load(std::memory_order_relaxed) |
            static_cast<std::uint64_t>(this_thread.context)) == 0 &&
           stack_position() > stack_floor;
  }

  job take(const shared_state_base& state, std::size_t reach) noexcept {
    return take_if([&](job each) { return each.state == &state; }, reach);
  }
  template <class IsWanted> job take_if(IsWanted is_wanted, std::size_t reach) noexcept {
    const job found = jobs.take(is_wanted, reach);
    if (!jobs.is_empty()) announce();
    return found;
  }

  MOVENEXT_NOINLINE void join_slowly(shared_state_base& state, void* task) noexcept {
    if (!may_nest(state) || (started() % checkpoint_period == 0 && !pass_checkpoint())) return;
    const job found = take(state, reach_of_await);
    if (!found) return;
    count_start(started());
    found.kind->run_in_place(&state, task);
  }

  post_target* const pool_;
  const std::atomic<std::uint64_t>* const idle_;
  std::atomic<std::uint64_t> started_;

public:
  job_deque jobs;
};

// Names what the calling thread is doing for a pool, if anything.
class piece_of_work {
public:
  static piece_of_work current() noexcept {
    piece_of_work piece;
    if (const worker* const own = this_worker)
      piece.pool_ = &own->pool(), piece.number_ = own->started();
    return piece;
  }

  // Whether the calling thread is doing another piece for that pool, and the two could run at once.
  bool is_beside_current() const noexcept {
    const worker* const own = this_worker;
    return own && &own->pool() == pool_ && own->started() != number_ && own->has_fellows();
  }

private:
  const post_target* pool_ = nullptr; // It may be gone.
  std::uint64_t number_ = 0;
};

} // namespace movenext::detail
