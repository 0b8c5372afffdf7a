// The producing side of a task that no machine stands behind.
#pragma once

#include <movenext/detail/link.hpp>
#include <movenext/detail/owned.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/task.hpp>

#include <new>
#include <utility>

namespace movenext::detail {

// Each way to finish empties the promise before it resumes anyone, who may then destroy it.
template <class T> class promise {
public:
  promise() = default;
  // Makes `consumer`, which must be empty, the task that this promise finishes.
  explicit promise(task<T>& consumer)
      : state_(::new (frame_pool::allocate(size, alignment)) shared_state<T>) {
    task_access::local(consumer).set_elsewhere(state_);
  }
  promise(promise&& other) noexcept : state_(swap_in(other.state_, nullptr)) {}
  promise& operator=(promise&& other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  // A promise is dropped unfinished only when its task never reached the user.
  ~promise() {
    if (MOVENEXT_UNLIKELY(state_)) finish_empty();
  }

  explicit operator bool() const noexcept { return state_ != nullptr; }
  const waiter_word* awaiters() const noexcept { return &state_->word; }

  void finish(outcome<T>& result, owned<fault_list> faults = {}) noexcept {
    shared_state<T>* state = swap_in(state_, nullptr);
    ::new (place{&state->result}) outcome<T>(std::move(result));
    if constexpr (is_bare_metal<T>)
      if (is_interrupting()) return continuation(&announce, state)();
    state->finish(shared_state_base::finished_word(size, alignment), std::move(faults));
  }

  template <class... From> void set_value(From&&... from) noexcept {
    outcome<T> result;
    result.try_set_value(std::forward<From>(from)...);
    finish(result);
  }

  void set_error(error_ptr error) noexcept {
    outcome<T> result;
    result.set_error(std::move(error));
    finish(result);
  }

  // Ends the way that `finished` did.
  void finish_as(task<T>& finished) noexcept {
    owned<fault_list> faults = task_access::take_fault_list(finished);
    finish(task_access::finished(finished), std::move(faults));
  }

  // Turns `consumer` back into an empty task. No other thread may have seen either.
  void retract(task<T>& consumer) noexcept {
    task_access::local(consumer).clear();
    frame_pool::put_back(swap_in(state_, nullptr), size, alignment);
  }

private:
  static constexpr std::size_t alignment = alignof(shared_state<T>);
  static constexpr std::size_t size = sizeof(shared_state<T>) + alignment; // With a fault_list*.

  static void announce(void* state) noexcept {
    static_cast<shared_state<T>*>(state)->finish(shared_state_base::finished_word(size, alignment),
                                                 {});
  }

  MOVENEXT_COLD void finish_empty() noexcept {
    outcome<T> nothing;
    nothing.set_elsewhere(nullptr); // Moving it copies this word, and GCC warns if that is unset.
    nothing.clear();
    finish(nothing);
  }

  shared_state<T>* state_ = nullptr;
};

// Deletes an operation and gives its promise, so that whatever it held is gone before anyone
// resumes.
template <class Operation> auto retire(Operation* operation) noexcept {
  auto done = std::move(operation->done);
  delete operation;
  return done;
}

} // namespace movenext::detail
