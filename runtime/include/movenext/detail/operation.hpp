// Producers that hear of it when their task is dropped, so that a wait can be withdrawn and a
// result that nobody has read can go back. Such a producer holds the task's shared state, and lives
// until the task lets go of that.
#pragma once

#include <movenext/detail/link.hpp>
#include <movenext/detail/owned.hpp>
#include <movenext/port/atomic.hpp>
#include <movenext/task.hpp>

#include <exception>
#include <new>
#include <utility>

namespace movenext::detail {

template <class T> class operation : public operation_base {
public:
  // May be called before or after the operation has finished.
  task<T> make_task() noexcept {
    task<T> made;
    task_access::local(made).adopt({&state(), rank > 0 ? holds::operation : holds::elsewhere});
    return made;
  }

  // For one that no other thread can see, and whose result is stored.
  task<T> make_finished_task() noexcept {
    state().word.store(shared_state_base::finished_in_operation, std::memory_order_relaxed);
    return make_task();
  }

  // Empty until the producer fills it.
  outcome<T>& result() noexcept { return state().result; }

protected:
  operation() noexcept {
    ::new (place{block_ + offset - sizeof(void*)}) operation_base*(this);
    ::new (place{&(::new (place{block_ + offset}) shared_state<T>)->result}) outcome<T>;
  }

  const waiter_word* awaiters() noexcept { return &state().word; }

  // The producer's last act, once it has stored the result.
  void finish(owned<fault_list> faults = {}) noexcept {
    state().finish(shared_state_base::finished_in_operation, std::move(faults));
  }

  // Whether just one waiter wants the result, and cannot go on but on `context`. The operation must
  // not finish during the call.
  bool is_awaited_only_on(context_id context) noexcept {
    const waiter* const node = state().fixed_waiter();
    return node && node->context == context;
  }

  shared_state<T>& state() noexcept {
    void* const aligned = block_ + offset; // A direct cast would draw -Wcast-align.
    return *std::launder(static_cast<shared_state<T>*>(aligned));
  }

private:
  static constexpr std::size_t offset = alignof(shared_state<T>);

  // A pointer to the operation, the shared state, and room for a fault_list*.
  alignas(offset) unsigned char block_[offset + sizeof(shared_state<T>) + sizeof(void*)];
};

// An operation over tasks of its own, to which it passes a withdrawal on. It ends when the last of
// its holds goes, and a withdrawal has one meanwhile, so that the tasks stay as they are.
template <class T> class composite : public operation<T> {
public:
  bool withdraw(withdrawal why) noexcept final {
    // Relaxed: `let_go` orders all that the holders do.
    unsigned seen = holds_.load(std::memory_order_relaxed);
    do {
      if (seen == 0) return true;
    } while (!holds_.compare_exchange_weak(seen, seen + 1, std::memory_order_relaxed));
    const bool will_end = withdraw_inputs(why);
    let_go();
    return will_end;
  }

protected:
  explicit composite(unsigned holds = 1) noexcept : holds_(holds) { this->rank = 0; }

  // Makes the operation withdrawable if the input is. Withdrawing is recursive, so that holds for
  // only so many layers. An unread value goes back through any number.
  template <class Input> bool pass_withdrawals_to(task<Input>& input) noexcept {
    const operation_base* const inner = task_access::operation_of(input);
    if (!inner) return false;
    if (this->rank == 0) this->rank = 1;
    if (inner->rank >= highest_rank) return false;
    if (this->rank <= inner->rank) this->rank = static_cast<unsigned char>(inner->rank + 1);
    return true;
  }

  void let_go() noexcept {
    if (holds_.fetch_sub(1, std::memory_order_acq_rel) == 1) end();
  }

  // Ends the way that `input` did. That is kept if `take_back` may need it.
  void finish_as(task<T>& input, bool keeps_input) noexcept {
    owned<fault_list> faults = task_access::take_fault_list(input);
    this->result().take_over(task_access::peek(input));
    if (!keeps_input) input.forget();
    this->finish(std::move(faults));
  }

  // For `take_back`, after `finish_as`. The input is then dropped unread in its turn.
  void give_result_back(task<T>& input) noexcept {
    if (task_access::operation_of(input)) task_access::peek(input).take_over(this->result());
  }

private:
  static constexpr unsigned char highest_rank = 32;

  virtual bool withdraw_inputs(withdrawal why) noexcept = 0;
  virtual void end() noexcept = 0;

  atomic<unsigned> holds_;
};

} // namespace movenext::detail
