// The builder of a `task` function whose body is not inlined. All machines with one result type
// share the code that starts, resumes and ends them, so the compiler has little more than the body
// to work on.
#pragma once

#include <movenext/task_builder.hpp>

#include <cstdint>

namespace movenext {
namespace detail {

template <class T> struct compact_driver {
  // Calls `move_next`, and destroys the machine if that ends it. The answer is in registers,
  // because a processor is slow to see what a callee has stored on its caller's stack. After a
  // pause it is `elsewhere`, with bits that are null unless it is to go on at once. Otherwise it is
  // the outcome, if that is a word; any other is left in `large`.
  using step_type = bare_outcome (*)(void* frame, continuation::function_type self,
                                     outcome<T>* large) noexcept;

  MOVENEXT_NOINLINE static task<T> launch(void* frame, step_type step,
                                          continuation::function_type self, std::uintptr_t done) {
    task<T> started;
    outcome<T>& result = task_access::local(started);
    const ambient_scope caller;
    const bare_outcome word = run(frame, step, self, is_word<T> ? nullptr : &result);
    if (word.kind == holds::elsewhere) {
      result.set_elsewhere(static_cast<shared_state_base*>(frame));
    } else {
      static_cast<shared_state_base*>(frame)->put_block_back(done);
      if constexpr (is_word<T>) result.adopt(word);
    }
    return started;
  }

  MOVENEXT_NOINLINE static void resume(void* frame, step_type step,
                                       continuation::function_type self, std::uintptr_t done) {
    if (is_unprepared()) return resume_with_care(self, frame);
    bare_outcome word;
    waiter* woken = nullptr;
    {
      kept_outcome<T> large;
      word = run(frame, step, self, is_word<T> ? nullptr : &large.value);
      if (word.kind == holds::elsewhere) return install(nullptr);
      if constexpr (!is_word<T>) woken = finish_frame(frame, large.value, done);
    }
    if constexpr (is_word<T>)
      if (!try_finish_frame<T>(frame, word, done, woken))
        return finish_and_wake<T>(swap_in(frame, nullptr), word, done);
    frame = nullptr; // It may be gone, which `async-bt` has to know.
    wake_last(woken);
  }

private:
  MOVENEXT_INLINE static bare_outcome run(void* frame, step_type step,
                                          continuation::function_type self, outcome<T>* large) {
    for (;;) {
      const bare_outcome word = step(frame, self, large);
      if (MOVENEXT_LIKELY(word.kind != holds::elsewhere || !word.bits)) return word;
    }
  }
};

template <class T, class Machine>
bare_outcome step_compact(void* frame, continuation::function_type self,
                          outcome<T>* large) noexcept {
  auto& machine = *static_cast<Machine*>(task_frame<T, Machine>::machine(frame));
  kept_outcome<T> word;
  turn<T> current{{{self, frame}}, is_word<T> ? word.value : *large};
  machine.move_next(current);
  if (current.suspending) return {current.again ? frame : nullptr, holds::elsewhere};
  machine.~Machine();
  if constexpr (is_word<T>)
    return word.value.release();
  else
    return {nullptr, holds::nothing};
}

template <class T, class Machine> void resume_compact(void* frame) {
  compact_driver<T>::resume(frame, &step_compact<T, Machine>, &resume_compact<T, Machine>,
                            task_frame<T, Machine>::finished_word);
}

template <class Awaiter>
MOVENEXT_NOINLINE bool call_pause(Awaiter& awaiter, int& state, continuation resume) {
  return pause_or_go_on<true>(awaiter, state, resume);
}

} // namespace detail

template <class T> struct compact_builder : basic_builder<T> {
  template <class Make> MOVENEXT_INLINE static task<T> start(Make make) {
    using machine_type = decltype(make());
    return detail::compact_driver<T>::launch(detail::make_frame<T>(make),
                                             &detail::step_compact<T, machine_type>,
                                             &detail::resume_compact<T, machine_type>,
                                             detail::task_frame<T, machine_type>::finished_word);
  }

  template <class Awaiter, class Machine>
  MOVENEXT_INLINE void await_on_completed(Awaiter& awaiter, Machine& machine, turn<T>& turn) {
    turn.undo_return();
    turn.again = detail::call_pause(awaiter, machine.state, turn.resume);
    turn.suspending = true;
  }
};

template <class Task> using compact_builder_for = compact_builder<typename Task::value_type>;

} // namespace movenext
