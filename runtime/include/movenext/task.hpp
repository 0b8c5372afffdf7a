#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/detail/owned.hpp>
#include <movenext/detail/shared_state.hpp>
#include <movenext/editor_returns.hpp>
#include <movenext/port/blocking.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/port/locals.hpp>

#include <type_traits>
#include <utility>
#include <vector>

namespace movenext {

enum class task_status : unsigned char { running, completed, faulted, canceled };

namespace detail {
struct task_access;

template <class T> struct const_view : type_tag<const T&> {};
template <> struct const_view<void> : type_tag<void> {};

template <class Operand, class T> class configured_awaiter;
template <class T> class result_awaiter;

// A thread that keeps asking for a timer is not serving it, and one with no context serves none.
MOVENEXT_COLD inline void note_poll(holds polled) noexcept {
  if (polled == holds::operation || this_thread.context == context_id::none)
    rescue_overdue_timers();
}

[[noreturn]] MOVENEXT_COLD inline void fail_empty_task() {
  fail<std::logic_error>(empty_task_message);
}

// Lets go of a task that holds something other than a value.
template <class T> MOVENEXT_OPAQUE void drop_task(bare_outcome held, on_fault policy) noexcept {
  if (held.kind == holds::operation) return dispose({&shared_state<T>::drop_unread, held.bits});
  if (held.kind == holds::elsewhere)
    return static_cast<shared_state<T>*>(held.bits)->release(policy);
  report_dropped(adopt_error(held.bits), held.kind, nullptr, policy);
}
template <class T> MOVENEXT_OPAQUE void drop_task(bare_outcome held) noexcept {
  if (held.kind == holds::elsewhere && static_cast<shared_state<T>*>(held.bits)->try_drop_value())
    return;
  drop_task<T>(held, on_fault::unobserved);
}
} // namespace detail

template <class T> class shared_task;

MOVENEXT_BEGIN_TAGGED_UNION

// The eventual result of an async function. One that was ready at once is held inline.
template <class T = void> class [[nodiscard]] task {
public:
  using value_type = T;
  MOVENEXT_EDITOR_RETURNS(task, T)

  // An empty task, like one that was moved from.
  MOVENEXT_INLINE task() noexcept
      : local_() {} // NOLINT(modernize-use-equals-default): `task{}` would zero the storage.
  MOVENEXT_INLINE task(task&& other) noexcept : local_() { local_.take_over(other.local_); }
  task& operator=(task&& other) noexcept {
    task incoming(std::move(other));
    drop(detail::on_fault::unobserved);
    local_.take_over(incoming.local_);
    return *this;
  }
  MOVENEXT_INLINE ~task() {
    if (MOVENEXT_UNLIKELY(local_.kind() > detail::holds::value))
      detail::drop_task<detail::erased_t<T>>({local_.state(), local_.kind()});
    else if constexpr (!std::is_trivially_destructible_v<detail::boxed<T>>)
      if (local_.kind() == detail::holds::value) local_.end_value();
  }

  MOVENEXT_INLINE bool is_completed() const {
    if (MOVENEXT_LIKELY(has_finished())) {
      if constexpr (!detail::has_heap<T>) free_frame();
      return true;
    }
    if (MOVENEXT_UNLIKELY(detail::timer_thread_is_put_off())) detail::note_poll(local_.kind());
    return false;
  }

  task_status status() const {
    if (!is_completed()) return task_status::running;
    const detail::outcome<T>& result = peek();
    if (!result.has_error()) return task_status::completed;
    return detail::is_cancellation(result.peek_error()) ? task_status::canceled
                                                        : task_status::faulted;
  }

  void wait() const {
    if (!has_finished()) detail::block_on<detail::link, detail::shared_state_base>(shared());
  }

  MOVENEXT_INLINE std::add_lvalue_reference_t<T> get() & { return with_value().value().get(); }
  MOVENEXT_INLINE typename detail::const_view<T>::type get() const& {
    return with_value().value().get();
  }
  MOVENEXT_INLINE T get() && { return with_value().value().take(); }

  // Every fault of a finished task, without cancellations.
  std::vector<detail::error_ptr> exceptions() const {
    MOVENEXT_NEEDS_HEAP(T, "exceptions()", "use as_result()");
    if (status() != task_status::faulted) return {};
    std::vector<detail::error_ptr> all = peek_faults();
    finished().observe_error();
    return all;
  }

  // With false, an awaitable that resumes wherever the task finishes.
  detail::configured_awaiter<task&, T> configure_await(bool resume_on_context) & {
    return {*this, resume_on_context};
  }
  detail::configured_awaiter<task, T> configure_await(bool resume_on_context) && {
    return {std::move(*this), resume_on_context};
  }

  // These three consume the task. They are defined in task_result.hpp, then.hpp and
  // shared_task.hpp.
  detail::result_awaiter<T> as_result() noexcept;
  template <class Function> auto then(Function&& function);
  shared_task<T> share();

  // Says that dropping the task is meant. A fault is still reported.
  void forget() noexcept { drop(detail::on_fault::unobserved); }

private:
  friend detail::task_access;

  MOVENEXT_INLINE bool is_shared() const noexcept {
    return local_.kind() >= detail::holds::elsewhere;
  }
  MOVENEXT_INLINE detail::shared_state<T>& shared() const noexcept {
    return static_cast<detail::shared_state<T>&>(*local_.state());
  }

  MOVENEXT_INLINE bool has_finished() const {
    if (is_shared()) return shared().is_finished();
    if (MOVENEXT_UNLIKELY(local_.kind() == detail::holds::nothing)) detail::fail_empty_task();
    return true;
  }

  // Waits for the outcome, and throws unless it holds a value.
  MOVENEXT_INLINE detail::outcome<T>& with_value() const {
    return MOVENEXT_LIKELY(local_.kind() == detail::holds::value) ? local_ : wait_for_value();
  }
  MOVENEXT_NOINLINE detail::outcome<T>& wait_for_value() const {
    wait();
    detail::outcome<T>& ended = finished();
    ended.checked();
    return ended;
  }

  // The outcome of a finished task. After `finished`, it counts as read.
  MOVENEXT_INLINE detail::outcome<T>& peek() const noexcept {
    return is_shared() ? shared().result : local_;
  }
  MOVENEXT_INLINE detail::outcome<T>& finished() const noexcept {
    if (!is_shared()) return local_;
    if (local_.kind() == detail::holds::operation) local_.set_elsewhere(local_.state());
    if constexpr (!detail::has_heap<T>) return free_frame(), local_;
    return shared().result;
  }

  // Fetches the outcome of a finished task, so that its function can be called again.
  void free_frame() const noexcept {
    if (local_.kind() != detail::holds::elsewhere) return;
    detail::shared_state<T>& state = shared();
    local_.release();
    local_.take_over(state.result);
    state.free_block();
  }

  detail::fault_list** faults() const noexcept { return is_shared() ? shared().faults() : nullptr; }
  detail::fault_list peek_faults() const {
    detail::fault_list** several = faults();
    return several && *several ? **several : detail::fault_list{peek().peek_error()};
  }

  MOVENEXT_INLINE void drop(detail::on_fault policy) noexcept {
    if (MOVENEXT_LIKELY(local_.kind() == detail::holds::value)) return local_.clear();
    if (local_.kind() != detail::holds::nothing)
      detail::drop_task<detail::erased_t<T>>(local_.release(), policy);
  }

  union {
    mutable detail::outcome<T> local_; // Looking at a fault marks it as seen.
  };
};

MOVENEXT_END_TAGGED_UNION

namespace detail {

// The parts of a task that builders and combinators need.
struct task_access {
  template <class T> MOVENEXT_INLINE static outcome<T>& local(task<T>& of) noexcept {
    return of.local_;
  }
  template <class T> MOVENEXT_INLINE static outcome<T>& finished(task<T>& of) noexcept {
    return of.finished();
  }
  template <class T> MOVENEXT_INLINE static outcome<T>& peek(task<T>& of) noexcept {
    return of.peek();
  }
  template <class T> MOVENEXT_INLINE static bool has_finished(const task<T>& of) {
    return of.has_finished();
  }
  // Null unless the task is an operation's, and unread.
  template <class T> static operation_base* operation_of(task<T>& of) noexcept {
    return of.local_.kind() == holds::operation ? &of.shared().operation() : nullptr;
  }
  template <class T> MOVENEXT_INLINE static void drop(task<T>& of, on_fault policy) noexcept {
    of.drop(policy);
  }

  // Drops a task that has finished with a value.
  template <class T> MOVENEXT_INLINE static void drop_value(task<T>& of) noexcept {
    if (!of.is_shared()) return of.local_.end_value();
    auto* shared = static_cast<shared_state<T>*>(of.local_.release().bits);
    shared->result.end_value();
    shared->free_block();
  }

  // Returns false if the task has finished, in which case `node` is not woken.
  template <class T> static bool try_wait(task<T>& on, waiter& node, std::uintptr_t flags = 0) {
    return !on.has_finished() && on.shared().try_wait(node, flags);
  }

  template <class T> static fault_list peek_faults(task<T>& of) { return of.peek_faults(); }
  template <class T> static owned<fault_list> take_fault_list(task<T>& of) noexcept {
    fault_list** several = of.faults();
    return owned<fault_list>(several ? swap_in(*several, nullptr) : nullptr);
  }

  // Throws unless a combinator may become the task's awaiter.
  template <class T> static void require_unawaited(const task<T>& of) {
    if (!of.has_finished() && of.shared().has_waiter())
      fail<std::logic_error>("the task already has an awaiter");
  }
};

} // namespace detail
} // namespace movenext

#include <movenext/detail/task_awaiter.hpp> // It needs the class above.
