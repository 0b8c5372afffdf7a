// The one queue of work, and the loop that runs it and sleeps when it is empty.
#pragma once

#include <movenext/board.hpp>
#include <movenext/port/bare/spare.hpp>
#include <movenext/port/bare/waking.hpp>

namespace movenext::detail {

class loop {
public:
  struct timer_service {
    bool (*expire)() noexcept; // Returns whether any was due.
    clock::time_point (*first_deadline)() noexcept;
    bool (*has_passed)(clock::time_point) noexcept;
  };
  // Null until a timer is armed, so that a program without any has none of their code.
  static inline const timer_service* timers = nullptr;

  // From now on, interrupts leave their work to the loop.
  static void open() noexcept { post_to_loop = &post; }

  // From anywhere.
  static void post(continuation work) noexcept {
    const interrupt_lock masked;
    void* const memory = free_nodes ? swap_in(free_nodes, free_nodes->next)
                                    : cut_from_spare(sizeof(queue_node), "another posted call");
    auto* const node = ::new (place{memory}) queue_node{work, nullptr};
    (first ? last->next : first) = node;
    last = node;
  }

  // The scope in which the caller runs the queue.
  class session {
  public:
    session() noexcept : outer_(running_in) {
      open();
      running_in = processor::active_interrupt();
    }
    session(const session&) = delete;
    session& operator=(const session&) = delete;
    ~session() { running_in = outer_; }

    // Runs the work that is queued, and then the timers that are due. So a result that has arrived
    // beats its timeout, and neither can starve the other. Returns whether there was anything.
    bool run_ready() noexcept {
      const queue_node* const end = newest();
      for (bool is_last = !end; !is_last;) {
        continuation work;
        {
          const interrupt_lock masked;
          if (!first) break; // A nested session has run the rest.
          is_last = first == end;
          work = first->work;
          give_node(*swap_in(first, first->next));
        }
        work();
      }
      return (timers && timers->expire()) || end;
    }

    void run_or_sleep() noexcept {
      if (run_ready()) return;
      // An interrupt that comes after these tests stays pending, and so ends the sleep.
      const interrupt_lock masked;
      const clock::time_point until = timers ? timers->first_deadline() : never;
      if (first || (until != never && timers->has_passed(until))) return;
      board::sleep ? board::sleep(until.time_since_epoch()) : processor::wait_for_interrupt();
    }

  private:
    std::uintptr_t outer_;
    scoped_value<bool> blocking_{this_thread.must_not_block, true};
    scoped_value<void (*)(continuation)> hand_off_{this_thread.hand_off, nullptr};
  };

private:
  static const queue_node* newest() noexcept {
    const interrupt_lock masked;
    return first ? last : nullptr;
  }

  static inline queue_node* first = nullptr;
  static inline queue_node* last = nullptr;
};

} // namespace movenext::detail
