// What the tool adds to a machine for `async_backtrace`: a `movenext_place()` that says where it
// is, and a `running_machine` in `move_next`. Awaits stay as they are.
#pragma once

#include <movenext/detail/activation.hpp>
#include <movenext/detail/task_frame.hpp>
#include <movenext/gen/fused.hpp>
#include <movenext/gen/header_callee.hpp>
#include <movenext/port/mutex.hpp>
#include <movenext/port/waking.hpp>

#include <cstdint>

namespace movenext {

struct async_frame {
  const char* function;
  const char* file;
  int line;
};

// What a machine's `movenext_place()` returns.
struct machine_place {
  async_frame frame;
  int last_line; // Of the function.
  // The machine that is fused into this one's current await, if any.
  void* callee = nullptr;
  machine_place (*place_of_callee)(void*) = nullptr;

  template <class Awaiter> machine_place awaiting(int line, Awaiter&) const noexcept {
    return awaiting(line);
  }
  template <class Machine>
  machine_place awaiting(int line, fused_awaiter<Machine>& awaiter) const noexcept {
    return {awaiting(line).frame, last_line, awaiter.running_callee(), &of<Machine>};
  }
  template <class T>
  machine_place awaiting(int line, fused_awaiter<detail::task_relay<T>>&) const noexcept {
    return awaiting(line);
  }
  machine_place awaiting(int line) const noexcept {
    return {{frame.function, frame.file, line}, last_line};
  }

  template <class Machine> static machine_place of(void* machine) noexcept {
    return static_cast<Machine*>(machine)->movenext_place();
  }
};

namespace detail {

// Where a builder keeps its machine. `frame` is the argument of the machine's continuation.
template <class Builder, class Machine> struct machine_home {
  using result_type = typename Builder::result_type;

  static continuation::function_type resumer() noexcept {
    return &resume_machine<result_type, Machine>;
  }
  static void* machine(void* frame) noexcept {
    return task_frame<result_type, Machine>::machine(frame);
  }
  static const waiter_word* awaiters(void* frame) noexcept {
    return &static_cast<shared_state_base*>(frame)->word;
  }
  // Whether a machine that had paused is running inside a call from its consumer.
  static bool is_called_again(void*) noexcept { return false; }
};

class frame_kind;

inline namespace process_wide {
MOVENEXT_PER_PROCESS(frame_kind*, first_frame_kind, nullptr);
// The frame that has just come to a pause, with its caller still below it.
MOVENEXT_PER_THREAD(void*, going_on, nullptr);
} // namespace process_wide

// Tells which continuations resume a machine, and how to read its frame. There is one for each
// async function that has run, until its library is unloaded.
class MOVENEXT_SHARED frame_kind {
public:
  template <class Home>
  frame_kind(Home, machine_place (*place)(void*)) noexcept
      : resumer(Home::resumer()), machine(&Home::machine), awaiters(&Home::awaiters),
        place_of(place) {
    const std::lock_guard<mutex> hold(chain_walk::lock());
    next_ = swap_in(first_frame_kind, this);
    chain_walk_is_possible.store(true, std::memory_order_relaxed);
  }
  frame_kind(const frame_kind&) = delete;
  frame_kind& operator=(const frame_kind&) = delete;
  ~frame_kind() {
    const std::lock_guard<mutex> hold(chain_walk::lock());
    frame_kind** place = &first_frame_kind;
    while (*place != this) place = &(*place)->next_;
    *place = next_;
  }

  static const frame_kind* of(continuation paused, const chain_walk&) noexcept {
    const frame_kind* kind = first_frame_kind;
    while (kind && kind->resumer != paused.function()) kind = kind->next_;
    return kind;
  }

  const continuation::function_type resumer;
  void* (*const machine)(void* frame);
  const waiter_word* (*const awaiters)(void* frame);
  machine_place (*const place_of)(void* machine);

private:
  frame_kind* next_;
};

} // namespace detail

#if !defined(MOVENEXT_BARE_METAL)
// Lives for one call of `move_next`.
class MOVENEXT_SHARED running_machine {
public:
  template <class Machine>
  running_machine(Machine& machine, const turn_base& turn) noexcept : turn_(turn) {
    using home = detail::machine_home<decltype(Machine::builder), Machine>;
    static detail::frame_kind kind(home{}, &machine_place::of<Machine>);
    resumer_ = kind.resumer;
    is_first_turn_ = machine.state == -1;
    if (is_first_turn_ && detail::simulating) call_ = detail::simulating->note_call();
    record_.frame = turn.resume.argument();
    record_.machine = &machine;
    record_.place_of = kind.place_of;
    record_.was_called = is_first_turn_ || goes_on_at_once() || is_fused();
    if (!record_.was_called && turn.resume.function() == kind.resumer) {
      record_.was_called = home::is_called_again(record_.frame);
      record_.awaiters = home::awaiters(record_.frame);
    }
  }
  running_machine(const running_machine&) = delete;
  running_machine& operator=(const running_machine&) = delete;
  ~running_machine() {
    detail::going_on = turn_.suspending && record_.was_called ? turn_.resume.argument() : nullptr;
    if (turn_.resume.function() == resumer_) tell_simulations();
  }

private:
  // For a machine that has a frame of its own.
  void tell_simulations() const noexcept {
    if (turn_.suspending) {
      if (call_) detail::simulating->note_first_pause(turn_.resume, call_);
    } else if (!is_first_turn_) {
      // Relaxed: the function was noted before it came to this thread.
      if (const auto note = detail::note_function_end.load(std::memory_order_relaxed))
        note(record_.frame);
    }
  }

  bool goes_on_at_once() const noexcept {
    return detail::swap_in(detail::going_on, nullptr) == record_.frame &&
           detail::repetition::around(record_.frame);
  }
  bool is_fused() const noexcept { return record_.outer && record_.outer->frame == record_.frame; }

  detail::activation record_;
  const turn_base& turn_;
  continuation::function_type resumer_;
  bool is_first_turn_;
  std::uint64_t call_ = 0; // Its number, if it has just been called in a simulation.
};
#endif

} // namespace movenext
