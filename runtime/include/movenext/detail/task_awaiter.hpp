// How `await` treats a task.
#pragma once

#include <movenext/port/error_ptr.hpp>
#include <movenext/task.hpp>

#include <new>
#include <type_traits>
#include <utility>

namespace movenext::detail {

// Makes a waiter for a paused function in `storage`. Returns false if the task has finished.
template <class = void>
MOVENEXT_NOINLINE bool try_wait_in(shared_state_base& state, void* storage, continuation resume) {
  if (MOVENEXT_LIKELY(!this_thread.locals))
    return state.try_wait(*::new (storage) waiter{resume, this_thread.context});
  continuation wrapped = continuation_with_locals::wrap(resume); // GCC 7 crashes if it is const.
  rollback unwrap([&] { continuation_with_locals::discard(wrapped); });
  if (!state.try_wait(*::new (storage) waiter{wrapped, this_thread.context})) return false;
  unwrap.dismiss();
  return true;
}

// What all ways of awaiting a task share.
template <class T> struct task_watcher {
  using passes_errors = void;

  MOVENEXT_INLINE task_watcher() noexcept {
  } // NOLINT(modernize-use-equals-default): `node` stays unset.

  // An empty task counts as complete, so that it is `get_result` that throws.
  MOVENEXT_INLINE static bool is_completed(task<T>& awaited) noexcept {
    const outcome<T>& local = task_access::local(awaited);
    return MOVENEXT_LIKELY(local.kind() == holds::value) || local.kind() < holds::elsewhere ||
           local.state()->is_finished();
  }

  MOVENEXT_INLINE void on_completed(task<T>& awaited, continuation next,
                                    context_id context = this_thread.context) {
    ::new (place{&node}) waiter{next, context};
    if (!task_access::local(awaited).state()->try_wait(node)) next();
  }

  union {
    waiter node; // Left unset unless the function pauses.
  };
};

// Awaits a task that someone else destroys. `Operand` is `task<T>&` if the result stays in it.
template <class Operand, class T> struct task_strategy : task_watcher<T> {
  using result_type =
      std::conditional_t<std::is_lvalue_reference_v<Operand>, std::add_lvalue_reference_t<T>, T>;

  MOVENEXT_INLINE explicit task_strategy(task<T>&) noexcept {}

  MOVENEXT_INLINE bool try_pause(task<T>& awaited, continuation resume) {
    return try_wait_in(*task_access::local(awaited).state(), &this->node, resume);
  }

  MOVENEXT_INLINE static result_type get_result(task<T>& awaited) {
    if constexpr (std::is_lvalue_reference_v<Operand>)
      return task_access::finished(awaited).get();
    else
      return task_access::finished(awaited).take();
  }

  template <class Outcome>
  MOVENEXT_INLINE static bool pass_error(task<T>& awaited, Outcome& into) noexcept {
    outcome<T>& finished = task_access::finished(awaited);
    if (MOVENEXT_LIKELY(!finished.has_error())) return false;
    into.set_error(copy_error(finished));
    return true;
  }

private:
  MOVENEXT_COLD static bare_outcome copy_error(outcome<T>& finished) noexcept {
    return bare_error(error_ptr(finished.observe_error()));
  }
};

// Awaits the task that a call has just returned, which is the common case. Each step that every
// await repeats is one test and one call, to keep the work of the compiler small. A word travels by
// value, so that no address inside the machine escapes.
template <class T> struct owned_task_strategy : task_watcher<T> {
  using consumes_operand = void;

  MOVENEXT_INLINE explicit owned_task_strategy(task<T>&) noexcept {}

  // The usual case of `try_pause`, which makes no call. It needs no async_local to be set.
  MOVENEXT_INLINE bool try_claim(task<T>& awaited, continuation resume) noexcept {
    ::new (place{&this->node}) waiter{resume, this_thread.context};
    const bool is_adjacent = static_cast<void*>(&awaited + 1) == &this->node;
    return task_access::local(awaited).state()->try_claim(
        this->node, is_adjacent ? shared_state_base::owning : 0);
  }

  MOVENEXT_INLINE bool try_pause(task<T>& awaited, continuation resume) {
    return try_wait_in(*task_access::local(awaited).state(), &this->node, resume);
  }

  MOVENEXT_INLINE static T get_result(task<T>& awaited) {
    outcome<T>& local = task_access::local(awaited);
    if (MOVENEXT_UNLIKELY(local.kind() != holds::value)) {
      if constexpr (is_word<T>)
        local.adopt({erased::value_of(local.release()), holds::value});
      else if (!fetch(local))
        throw_and_drop(local.release().bits);
    }
    return local.consume();
  }

  template <class Outcome>
  MOVENEXT_INLINE static bool pass_error(task<T>& awaited, Outcome& into) noexcept {
    outcome<T>& local = task_access::local(awaited);
    if constexpr (is_word<T>) {
      bare_outcome held = local.release();
      if (MOVENEXT_UNLIKELY(held.kind != holds::value)) {
        held = erased::collect(held);
        if (MOVENEXT_UNLIKELY(held.kind != holds::value)) return detail::pass_on(held, into);
      }
      local.adopt({held.bits, holds::value});
    } else if (MOVENEXT_UNLIKELY(local.kind() != holds::value)) {
      if (!fetch(local)) return detail::pass_on(local.release(), into);
      if (local.kind() != holds::value) MOVENEXT_UNREACHABLE();
    }
    return false;
  }

private:
  template <class> friend struct owned_task_strategy;
  using erased = owned_task_strategy<erased_t<T>>;

  // The shared state of a finished task, if that holds a value.
  MOVENEXT_INLINE static shared_state<T>* with_value(bare_outcome held) noexcept {
    auto* shared = static_cast<shared_state<T>*>(held.bits);
    return MOVENEXT_LIKELY(held.kind >= holds::elsewhere && shared->result.kind() == holds::value)
               ? shared
               : nullptr;
  }

  // Ends a finished or empty task that has no value, and gives the exception that awaiting it
  // means.
  MOVENEXT_NOINLINE static bare_outcome error_of(bare_outcome held) noexcept {
    if (held.kind == holds::nothing)
      return bare_error(make_error<std::logic_error>(empty_task_message));
    if (held.kind < holds::elsewhere) return {held.bits, holds::error};
    auto* shared = static_cast<shared_state<T>*>(held.bits);
    const bare_outcome error = bare_error(error_ptr(shared->result.observe_error()));
    shared->release(on_fault::unobserved);
    return error;
  }

  // These two end a task whose word is not held inline.
  MOVENEXT_OPAQUE static bare_outcome collect(bare_outcome held) noexcept {
    shared_state<T>* shared = with_value(held);
    if (MOVENEXT_UNLIKELY(!shared)) return error_of(held);
    void* const bits = shared->result.state();
    shared->free_block();
    return {bits, holds::value};
  }
  MOVENEXT_OPAQUE static void* value_of(bare_outcome held) {
    const bare_outcome collected = collect(held);
    if (collected.kind != holds::value) throw_and_drop(collected.bits);
    return collected.bits;
  }

  // Brings the value or the exception into the task itself. Returns whether it is a value.
  MOVENEXT_NOINLINE static bool fetch(outcome<T>& local) noexcept {
    const bare_outcome held = local.release();
    if (shared_state<T>* shared = with_value(held)) {
      local.take_over(shared->result);
      shared->free_block();
    } else {
      local.adopt(error_of(held));
    }
    return local.kind() == holds::value;
  }
};

template <class Operand, class T> class [[nodiscard]] configured_awaiter {
public:
  configured_awaiter(Operand&& awaited, bool resume_on_context) noexcept
      : awaited_(std::forward<Operand>(awaited)), resume_on_context_(resume_on_context) {}

  bool is_completed() { return strategy_.is_completed(awaited_); }
  void on_completed(continuation next) { strategy_.on_completed(awaited_, next, home()); }
  decltype(auto) get_result() { return strategy_.get_result(awaited_); }

  using wraps_task = void;
  template <class Outcome> bool copy_error(Outcome& into) noexcept {
    return strategy_.pass_error(awaited_, into);
  }

  // For a waiter that may have to leave.
  task<T>& watched() noexcept { return awaited_; }
  context_id home() const noexcept {
    return resume_on_context_ ? this_thread.context : context_id::none;
  }

private:
  Operand awaited_;
  task_strategy<Operand, T> strategy_{awaited_};
  bool resume_on_context_;
};

// Moves a returned task into its awaiter. Built there in place, it would give the callee an address
// inside the machine, which could then not be kept in registers.
template <class T> struct moved_task : task<T> {
  MOVENEXT_INLINE moved_task(task<T> returned) noexcept {
    task_access::local(*this).adopt(task_access::local(returned).release());
  }
  MOVENEXT_INLINE ~moved_task() = default;
};
template <class T>
struct stored_operand<task<T>, std::enable_if_t<is_word<T>>> : type_tag<moved_task<T>> {};

template <class Operand, class T>
struct strategy_for<Operand, task<T>,
                    std::enable_if_t<!std::is_const_v<std::remove_reference_t<Operand>>>> {
  using type = std::conditional_t<std::is_reference_v<Operand>, task_strategy<Operand, T>,
                                  owned_task_strategy<T>>;
};

} // namespace movenext::detail
