// The builder of a `task` function in a file that has too many of them to tune each for speed. All
// machines with one result type share the code that starts, pauses, resumes and ends them, so the
// compiler has little more than the body to work on.
#pragma once

#include <movenext/task_builder.hpp>

#include <cstdint>
#include <exception>

namespace movenext {
namespace detail {

template <class T> struct compact_driver {
  // Calls `move_next`, and destroys the machine if that ends it.
  using step_type = void (*)(void* frame, turn<T>&) noexcept;

  MOVENEXT_NOINLINE static task<T> launch(void* frame, step_type step,
                                          continuation::function_type self, std::uintptr_t done) {
    task<T> started;
    const ambient_scope caller;
    turn<T> first{{{self, frame}}, task_access::local(started)};
    step(frame, first);
    if (MOVENEXT_LIKELY(!first.suspending)) {
      static_cast<shared_state_base*>(frame)->put_block_back(done);
    } else {
      first.result.set_elsewhere(static_cast<shared_state_base*>(frame));
      if (MOVENEXT_UNLIKELY(first.again)) go_on(first.resume);
    }
    return started;
  }

  MOVENEXT_NOINLINE static void resume(void* frame, step_type step,
                                       continuation::function_type self, std::uintptr_t done) {
    if (is_unprepared()) return resume_with_care(self, frame);
    waiter* woken;
    {
      outcome<T> result;
      for (;;) {
        turn<T> current{{{self, frame}}, result};
        step(frame, current);
        if (!current.suspending) break;
        if (MOVENEXT_LIKELY(!current.again)) return install(nullptr);
      }
      woken = finish_frame(frame, result, done);
    }
    frame = nullptr; // It may be gone, which `async-bt` has to know.
    if (woken) may_jump_to(*woken) ? woken->resume() : call_wake(*woken);
  }
};

template <class T, class Machine> void step_compact(void* frame, turn<T>& current) noexcept {
  auto& machine = *static_cast<Machine*>(task_frame<T, Machine>::machine(frame));
  machine.move_next(current);
  if (!current.suspending) machine.~Machine();
}

template <class T, class Machine> void resume_compact(void* frame) {
  compact_driver<T>::resume(frame, &step_compact<T, Machine>, &resume_compact<T, Machine>,
                            task_frame<T, Machine>::finished_word);
}

template <class Awaiter>
MOVENEXT_NOINLINE void call_pause(Awaiter& awaiter, int& state, turn_base& turn) {
  pause_or_go_on<true>(awaiter, state, turn);
}

} // namespace detail

template <class T> struct compact_builder : basic_builder<T> {
  template <class Make> MOVENEXT_INLINE static task<T> start(Make make) {
    using machine_type = decltype(make());
    using frame_type = detail::task_frame<T, machine_type>;
    frame_type frame;
    ::new (detail::place{frame.machine()}) machine_type(make());
    return detail::compact_driver<T>::launch(
        frame.release(), &detail::step_compact<T, machine_type>,
        &detail::resume_compact<T, machine_type>, frame_type::finished_word);
  }

  template <class Awaiter, class Machine>
  MOVENEXT_INLINE void await_on_completed(Awaiter& awaiter, Machine& machine, turn<T>& turn) {
    detail::call_pause(awaiter, machine.state, turn);
  }
};

template <class Task> using compact_builder_for = compact_builder<typename Task::value_type>;

} // namespace movenext
