// The calls that one worker has been given by `run`, and nobody has started. The owner takes the
// newest, and thieves the oldest. test/models/job_deque.pml is a model of it.
//
//        top           split             bottom
//         |   public     |     private     |
//
// It is a split deque (Dinan and others, "Scalable Work Stealing", 2009). The public part needs the
// lock. The private part is the owner's, who uses it with no fence and no atomic read-modify-write.
//
// An owner that is blocked, or in a long job, publishes nothing. So a thief may move `split` too,
// by the protocol of Cilk-5 (Frigo, Leiserson and Randall, 1998): each side writes its own end and
// then reads the other's, and so at least one sees a conflict. The fence between the two steps is a
// `process_barrier`, whose whole cost is the thief's. Where there is none, every job is public.
#pragma once

#include <movenext/continuation.hpp>
#include <movenext/port/system.hpp>

#include <atomic>
#include <cstddef>
#include <cstring>
#include <mutex>

namespace movenext::detail {

// Each function takes the shared state of the call's task.
struct job_kind {
  continuation::function_type start;
  // For the one who holds the task and waits for it. That may get the result without the state.
  void (*run_in_place)(void* state, void* task) noexcept;
  bool only_gives_way = false; // See giving_way.hpp.
};

struct job {
  explicit operator bool() const noexcept { return kind != nullptr; }
  continuation starter() const noexcept {
    return kind ? continuation(kind->start, state) : continuation();
  }

  const job_kind* kind;
  void* state;
};

// Only the owner writes `bottom_` and the jobs. Each store of it is a release, which publishes the
// jobs to `seize`. `top_` and `split_` change only under the lock, and so are relaxed.
class job_deque {
public:
  explicit job_deque(bool has_barrier) noexcept : has_barrier_(has_barrier) {
    settle(first_, first_capacity, 0, 0);
  }
  job_deque(const job_deque&) = delete;
  job_deque& operator=(const job_deque&) = delete;
  ~job_deque() {
    if (slots_ != first_) delete[] slots_;
  }

  // For the owner.

  MOVENEXT_INLINE bool try_push(job added) noexcept {
    job* const end = bottom();
    if (MOVENEXT_UNLIKELY(end >= limit_)) return false;
    *end = added;
    bottom_.store(end + 1, std::memory_order_release);
    return true;
  }

  // Sequentially consistent, for a caller that looks for sleepers next and has no barrier.
  void push(job added) {
    const std::lock_guard<std::mutex> hold(lock);
    if (bottom() == slots_ + capacity_) {
      const std::size_t capacity = size() > capacity_ / 2 ? 2 * capacity_ : capacity_;
      move_to(capacity == capacity_ ? slots_ : new job[capacity], capacity);
    }
    *bottom() = added;
    if (!has_barrier_) set_split(bottom() + 1);
    bottom_.store(bottom() + 1, std::memory_order_seq_cst);
  }

  // The usual case of `take`. It hides no other job from a thief, not even for a moment.
  MOVENEXT_INLINE const job* try_take_newest(const void* state) noexcept {
    job* const end = bottom();
    return MOVENEXT_LIKELY(end[-1].state == state && claim(end - 1, end)) ? end - 1 : nullptr;
  }

  // Looks at up to `reach` jobs from each end.
  template <class IsWanted> job take(IsWanted is_wanted, std::size_t reach) noexcept {
    job *const oldest = top(), *const end = bottom();
    for (std::size_t step = 0; step < reach && oldest + 2 * step < end; ++step) {
      if (is_wanted(*(end - 1 - step))) return take_at(end - 1 - step);
      if (is_wanted(oldest[step])) return take_at(oldest + step);
    }
    return {};
  }

  job take_newest() noexcept { return is_empty() ? job{} : take_at(bottom() - 1); }
  job take_oldest() noexcept {
    job* const oldest = top(); // Read once, since a thief may move it up to the end.
    return oldest < bottom() ? take_at(oldest) : job{};
  }

  std::size_t size() const noexcept { return static_cast<std::size_t>(bottom() - top()); }

  // Makes the older half public, unless something is already.
  void offer() noexcept {
    if (has_public() || size() < 2) return;
    const std::lock_guard<std::mutex> hold(lock);
    if (!has_public()) set_split(top() + size() / 2);
  }

  // Gives back the room that a burst took.
  void shrink() noexcept {
    if (slots_ == first_ || !is_empty()) return;
    const std::lock_guard<std::mutex> hold(lock);
    move_to(first_, first_capacity);
  }

  // Needs the lock, and that the owner is at rest or gone.
  void clear() noexcept { settle(slots_, capacity_, 0, 0); }

  // For any thread.

  // Either answer may be wrong while the owner is in `push` or `take`.
  bool is_empty() const noexcept { return bottom_.load(std::memory_order_seq_cst) <= top(); }

  // Takes the oldest job if it is public.
  job steal() noexcept {
    if (!has_public()) return {};
    const std::unique_lock<std::mutex> hold(lock, std::try_to_lock);
    return hold ? pop_public() : job{};
  }

  // Takes it even if it is private, and publishes the rest of the older half. It waits for the
  // lock, or else every idle thread would spin while a holder is off its core.
  job seize() noexcept {
    if (is_empty()) return {};
    const std::lock_guard<std::mutex> hold(lock);
    if (job* end = bottom(); !has_public() && end > top()) {
      set_split(top() + (end - top() + 1) / 2);
      process_barrier::pass();
      end = bottom_.load(std::memory_order_acquire);
      if (end < split()) set_split(end < top() ? top() : end);
    }
    return pop_public();
  }

private:
  static constexpr std::size_t first_capacity = 256;
  static constexpr std::ptrdiff_t most_claimed = 16;

  MOVENEXT_INLINE job* bottom() const noexcept { return bottom_.load(std::memory_order_relaxed); }
  MOVENEXT_INLINE job* split() const noexcept { return split_.load(std::memory_order_relaxed); }
  job* top() const noexcept { return top_.load(std::memory_order_relaxed); }
  void set_split(job* at) noexcept { split_.store(at, std::memory_order_relaxed); }
  bool has_public() const noexcept { return top() != split(); }

  // Takes the jobs from `first` to the end out of the deque, if they are private.
  MOVENEXT_INLINE bool claim(job* first, job* end) noexcept {
    bottom_.store(first, std::memory_order_release);
    std::atomic_signal_fence(std::memory_order_seq_cst); // The owner's half of the barrier.
    if (MOVENEXT_LIKELY(first >= split())) return true;
    bottom_.store(end, std::memory_order_release);
    return false;
  }

  // Gives nothing if a thief has been quicker.
  job take_at(job* at) noexcept {
    job* const end = bottom();
    if (end - at <= most_claimed && claim(at, end)) return close_gap(at, end);
    const std::lock_guard<std::mutex> hold(lock);
    job* const oldest = top();
    if (at < oldest) return {};
    if (at - oldest < end - 1 - at) {
      const job taken = *at;
      for (; at > oldest; --at) *at = at[-1];
      *oldest = taken;
      if (!has_public()) set_split(oldest + 1);
      return pop_public();
    }
    if (at < split()) set_split(has_barrier_ ? oldest + (at - oldest) / 2 : end - 1);
    return close_gap(at, end);
  }

  job close_gap(job* at, job* end) noexcept {
    const job taken = *at;
    for (; at + 1 < end; ++at) *at = at[1];
    bottom_.store(at, std::memory_order_release);
    return taken;
  }

  // The rest need the lock.

  job pop_public() noexcept {
    if (!has_public()) return {};
    const job taken = *top();
    top_.store(top() + 1, std::memory_order_relaxed);
    return taken;
  }

  void move_to(job* array, std::size_t capacity) noexcept {
    job* const old = slots_;
    std::memmove(array + 1, top(), size() * sizeof(job));
    settle(array, capacity, static_cast<std::size_t>(split() - top()), size());
    if (old != array && old != first_) delete[] old;
  }

  // The first slot stays empty, so that there is always one before `bottom_`.
  void settle(job* array, std::size_t capacity, std::size_t shared, std::size_t count) noexcept {
    slots_ = array;
    capacity_ = capacity;
    array[0] = {};
    limit_ = has_barrier_ ? array + capacity : array;
    top_.store(array + 1, std::memory_order_relaxed);
    set_split(array + 1 + shared);
    bottom_.store(array + 1 + count, std::memory_order_release);
  }

  std::atomic<job*> bottom_;
  job* limit_; // Of `try_push`.
  job* slots_;
  std::size_t capacity_;
  const bool has_barrier_;
  // Idle threads keep reading these two, so they are apart from what the owner keeps writing.
  alignas(64) std::atomic<job*> top_;
  std::atomic<job*> split_;

public:
  std::mutex lock;

private:
  alignas(64) job first_[first_capacity];
};

} // namespace movenext::detail
