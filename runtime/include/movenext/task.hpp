#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/detail/ambient.hpp>
#include <movenext/detail/blocking.hpp>
#include <movenext/detail/shared_state.hpp>
#include <movenext/editor_returns.hpp>

#include <exception>
#include <memory>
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
} // namespace detail

template <class T> class shared_task;

MOVENEXT_BEGIN_TAGGED_UNION

// The eventual result of an async function. One that was ready at once is held inline.
template <class T = void> class [[nodiscard]] task {
public:
  using value_type = T;
  MOVENEXT_EDITOR_RETURNS(task, T)

  // An empty task, like one that was moved from.
  task() noexcept {} // NOLINT(modernize-use-equals-default): `task{}` would zero the storage.
  task(task&& other) noexcept { local_.take_over(other.local_); }
  task& operator=(task&& other) noexcept {
    task incoming(std::move(other));
    drop(detail::on_fault::unobserved);
    local_.take_over(incoming.local_);
    return *this;
  }
  MOVENEXT_INLINE ~task() { drop(detail::on_fault::unobserved); }

  MOVENEXT_INLINE bool is_completed() const {
    if (MOVENEXT_LIKELY(local_.kind() == detail::holds::value)) return true;
    if (local_.kind() == detail::holds::nothing)
      detail::fail<std::logic_error>("the task is empty: it was moved from or consumed");
    return !is_shared() || shared().is_finished();
  }

  task_status status() const {
    if (!is_completed()) return task_status::running;
    const detail::outcome<T>& result = is_shared() ? shared().result : local_;
    if (!result.has_error()) return task_status::completed;
    return detail::is_cancellation(result.peek_error()) ? task_status::canceled
                                                        : task_status::faulted;
  }

  void wait() const {
    if (!is_completed()) detail::block_on<detail::link, detail::shared_state_base>(shared());
  }

  std::add_lvalue_reference_t<T> get() & {
    wait();
    return finished().get();
  }
  typename detail::const_view<T>::type get() const& {
    wait();
    return finished().get();
  }
  T get() && {
    wait();
    return finished().take();
  }

  // Every fault of a finished task, without cancellations.
  std::vector<std::exception_ptr> exceptions() const {
    if (status() != task_status::faulted) return {};
    std::vector<std::exception_ptr> all = peek_faults();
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

  // These two consume the task. They are defined in then.hpp and shared_task.hpp.
  template <class Function> auto then(Function&& function);
  shared_task<T> share();

  // Says that dropping the task is meant. A fault is still reported.
  void forget() noexcept { drop(detail::on_fault::unobserved); }

private:
  friend detail::task_access;

  bool is_shared() const noexcept { return local_.kind() == detail::holds::elsewhere; }
  detail::shared_state<T>& shared() const noexcept {
    return static_cast<detail::shared_state<T>&>(*local_.state());
  }
  MOVENEXT_INLINE detail::outcome<T>& finished() const noexcept {
    return is_shared() ? shared().result : local_;
  }

  detail::fault_list** faults() const noexcept { return is_shared() ? shared().faults() : nullptr; }
  detail::fault_list peek_faults() const {
    detail::fault_list** several = faults();
    return several && *several ? **several : detail::fault_list{finished().peek_error()};
  }

  MOVENEXT_INLINE void drop(detail::on_fault policy) noexcept {
    if (MOVENEXT_LIKELY(local_.kind() == detail::holds::value)) return local_.clear();
    if (is_shared()) shared().release(policy);
    if (policy == detail::on_fault::unhandled && local_.has_error())
      detail::report_unhandled(local_.observe_error());
    local_.clear();
  }

  mutable detail::outcome<T> local_; // Looking at a fault marks it as seen.
};

MOVENEXT_END_TAGGED_UNION

namespace detail {

// The parts of a task that builders and combinators need.
struct task_access {
  template <class T> static outcome<T>& local(task<T>& of) noexcept { return of.local_; }
  template <class T> static outcome<T>& finished(task<T>& of) noexcept { return of.finished(); }
  template <class T> MOVENEXT_INLINE static void drop(task<T>& of, on_fault policy) noexcept {
    of.drop(policy);
  }

  // Returns false if the task has finished, in which case `node` is not woken.
  template <class T> static bool try_wait(task<T>& on, waiter& node, std::uintptr_t flags = 0) {
    return !on.is_completed() && on.shared().try_wait(node, flags);
  }

  template <class T> static fault_list peek_faults(task<T>& of) { return of.peek_faults(); }
  template <class T> static std::unique_ptr<fault_list> take_fault_list(task<T>& of) noexcept {
    fault_list** several = of.faults();
    return std::unique_ptr<fault_list>(several ? std::exchange(*several, nullptr) : nullptr);
  }

  // Throws unless a combinator may become the task's awaiter.
  template <class T> static void require_unawaited(const task<T>& of) {
    if (!of.is_completed() && of.shared().has_waiter())
      fail<std::logic_error>("the task already has an awaiter");
  }
};

// Makes a waiter for a paused function in `storage`. Returns false if the task has finished.
__attribute__((noinline)) inline bool try_wait_in(shared_state_base& state, void* storage,
                                                  continuation resume) {
  if (MOVENEXT_LIKELY(!this_thread.locals))
    return state.try_wait(*::new (storage) waiter{resume, {this_thread.context}});
  const continuation wrapped = continuation_with_locals::wrap(resume);
  rollback unwrap([&] { continuation_with_locals::discard(wrapped); });
  if (!state.try_wait(*::new (storage) waiter{wrapped, {this_thread.context}})) return false;
  unwrap.dismiss();
  return true;
}

// Awaits a task. `Operand` is `task<T>&` if the result stays in it.
template <class Operand, class T> struct task_strategy {
  using result_type =
      std::conditional_t<std::is_lvalue_reference_v<Operand>, std::add_lvalue_reference_t<T>, T>;

  explicit task_strategy(task<T>&) noexcept {}

  // An empty task counts as complete, so that it is `get_result` that throws.
  MOVENEXT_INLINE bool is_completed(task<T>& awaited) noexcept {
    const outcome<T>& local = task_access::local(awaited);
    return MOVENEXT_LIKELY(is_ready(awaited)) || local.kind() != holds::elsewhere ||
           local.state()->is_finished();
  }

  MOVENEXT_INLINE void on_completed(task<T>& awaited, continuation next,
                                    scheduler* context = this_thread.context) {
    ::new (static_cast<void*>(&node)) waiter{next, {context}};
    if (!task_access::local(awaited).state()->try_wait(node)) next();
  }

  MOVENEXT_INLINE bool try_pause(task<T>& awaited, continuation resume, bool inline_it) {
    shared_state_base& state = *task_access::local(awaited).state();
    if (!inline_it || MOVENEXT_UNLIKELY(this_thread.locals))
      return try_wait_in(state, &node, resume);
    return state.try_wait(*::new (static_cast<void*>(&node)) waiter{resume, {this_thread.context}});
  }

  MOVENEXT_INLINE result_type get_result(task<T>& awaited) {
    if constexpr (std::is_lvalue_reference_v<Operand>) {
      return task_access::finished(awaited).get();
    } else {
      if (MOVENEXT_LIKELY(is_ready(awaited))) return task_access::local(awaited).take();
      return task_access::finished(awaited).take();
    }
  }

  MOVENEXT_INLINE bool has_error(task<T>& awaited) noexcept {
    return !MOVENEXT_LIKELY(is_ready(awaited)) && task_access::finished(awaited).has_error();
  }
  MOVENEXT_INLINE static bool is_ready(task<T>& awaited) noexcept {
    return task_access::local(awaited).kind() == holds::value;
  }
  MOVENEXT_INLINE std::exception_ptr take_error(task<T>& awaited) noexcept {
    return task_access::finished(awaited).observe_error();
  }

  union {
    waiter node; // Left unset unless the function pauses.
  };
};

template <class Operand, class T> class [[nodiscard]] configured_awaiter {
public:
  configured_awaiter(Operand&& awaited, bool resume_on_context) noexcept
      : awaited_(std::forward<Operand>(awaited)), resume_on_context_(resume_on_context) {}

  bool is_completed() { return strategy_.is_completed(awaited_); }
  void on_completed(continuation next) {
    strategy_.on_completed(awaited_, next, resume_on_context_ ? this_thread.context : nullptr);
  }
  decltype(auto) get_result() { return strategy_.get_result(awaited_); }

private:
  Operand awaited_;
  task_strategy<Operand, T> strategy_{awaited_};
  bool resume_on_context_;
};

// Moves a returned task into its awaiter. Built there in place, it would give the callee an address
// inside the machine, which could then not be kept in registers.
template <class T> struct moved_task : task<T> {
  MOVENEXT_INLINE moved_task(task<T> returned) noexcept {
    task_access::local(*this).take_over(task_access::local(returned));
  }
  MOVENEXT_INLINE ~moved_task() = default;
};
template <class T>
struct stored_operand<task<T>, std::enable_if_t<std::is_scalar_v<T> || std::is_void_v<T>>>
    : type_tag<moved_task<T>> {};

template <class Operand, class T>
struct strategy_for<Operand, task<T>,
                    std::enable_if_t<!std::is_const_v<std::remove_reference_t<Operand>>>> {
  using type = task_strategy<Operand, T>;
};

} // namespace detail
} // namespace movenext
