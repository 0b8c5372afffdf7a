// What an abandoned function awaits when it leaves the scope of a task_group. The rest of its
// abandonment follows the group's last task, so the variables before the group outlive them all.
#pragma once

#include <movenext/detail/pausing.hpp>
#include <movenext/gen/turn.hpp>
#include <movenext/port/atomic.hpp>
#include <movenext/port/waking.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace movenext {
class task_group;
}

namespace movenext::gen {

// Stands for the channels and sources inside other variables, which only their destructors can end.
struct out_of_reach_t {};
inline constexpr out_of_reach_t out_of_reach{};

// It has no builder in between, and cannot fail.
class group_wait {
public:
  // A task may be waiting for one of the `earlier` variables, whose destructor would have ended
  // that wait. Their friend `movenext_end_waits` does so ahead of it. In a template, any may be of
  // another type.
  template <class Group, class... Earlier>
  explicit group_wait(Group& group, Earlier&... earlier) noexcept
      : needs_token_((std::is_same_v<Earlier, const out_of_reach_t> || ...)) {
    // The tasks that resume in here are not abandoned with their function.
    const detail::scoped_value others(detail::ending_orphans, 0U);
    release(group);
    enlist(group);
    if (!is_completed()) (release(earlier), ...);
  }
  group_wait(const group_wait&) = delete;
  group_wait& operator=(const group_wait&) = delete;

  // Acquire-release: all that the tasks do comes before the end of the variables.
  bool is_completed() const noexcept { return holds_.load(std::memory_order_acquire) == 1; }

  // Keeps the function's outcome meanwhile. `owner` is the watch of a member function.
  template <class T, class... Watch>
  MOVENEXT_INLINE void pause(result_turn<T>& turn, Watch&... owner) noexcept {
    reason_ = turn.result.release();
    (owner.pause(), ...);
    turn.suspend(this, &detail::pause_slowly<group_wait>);
  }

  // Without its context, the function is woken by being abandoned once more.
  template <class T, class... Watch>
  MOVENEXT_INLINE void resume(result_turn<T>& turn, Watch&... owner) noexcept {
    if (const detail::interruption again = turn.take_interruption();
        again.kind != detail::holds::nothing)
      detail::adopt_error(again.bits);
    turn.result.adopt(reason_);
    (owner.resume(), ...);
  }

  // Returns false if the tasks have ended meanwhile.
  bool try_pause(continuation next) noexcept {
    MOVENEXT_TRY { next = detail::continuation_with_locals::wrap_if_any(next); }
    MOVENEXT_CATCH_ALL {
    } // NOLINT(bugprone-empty-catch): it goes on without its async_local values.
    node_ = {next, detail::this_thread.context};
    if (holds_.fetch_sub(1, std::memory_order_acq_rel) != 1) return true;
    detail::continuation_with_locals::discard(next);
    return false;
  }

  // Whether tasks that have no token might never end, so that their group is not waited for.
  bool needs_token() const noexcept { return needs_token_; }

  // Each group holds it while a task is running.
  group_wait* hold() noexcept {
    holds_.fetch_add(1, std::memory_order_relaxed);
    return this;
  }
  void let_go() noexcept {
    if (holds_.fetch_sub(1, std::memory_order_acq_rel) == 1) detail::wake(node_);
  }

private:
  template <class T> using releaser = decltype(movenext_end_waits(std::declval<T&>()));

  // This kind of cast reaches a private base too.
  using group_reference = const task_group&;
  template <class T>
  using as_group = std::enable_if_t<std::is_base_of_v<task_group, T>,
                                    decltype(group_reference(std::declval<T&>()))>;

  template <class T> static void release([[maybe_unused]] T& object) noexcept {
    if constexpr (std::is_array_v<T>)
      for (auto& element : object) release(element);
    else if constexpr (detail::is_valid<as_group, T>)
      movenext_end_waits(as_group<T>(object));
    else if constexpr (detail::is_valid<releaser, T>)
      movenext_end_waits(object);
  }

  template <class T> void enlist([[maybe_unused]] T& object) noexcept {
    if constexpr (std::is_array_v<T>)
      for (auto& element : object) enlist(element);
    else if constexpr (detail::is_valid<as_group, T>)
      movenext_wait_for_tasks(as_group<T>(object), *this);
  }

  detail::atomic<std::size_t> holds_{1}; // With the function's own, until it has paused.
  detail::waiter node_{};
  detail::bare_outcome reason_{};
  const bool needs_token_;
};

} // namespace movenext::gen
