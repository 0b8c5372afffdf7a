#pragma once

#include <movenext/builder.hpp>
#include <movenext/detail/shared_state.hpp>
#include <movenext/port/error_ptr.hpp>

#include <cstddef>
#include <new>

namespace movenext::detail {

constexpr std::size_t larger(std::size_t a, std::size_t b) noexcept { return a < b ? b : a; }
constexpr std::size_t round_up(std::size_t size, std::size_t to) noexcept {
  return (size + to - 1) / to * to;
}

// One block of the frame pool: a shared state's word, then the machine, whose place the outcome
// takes when it has ended. Machines of one size share this, which saves the compiler's time.
template <class T, std::size_t MachineSize, std::size_t MachineAlignment> class sized_frame {
public:
  static constexpr std::size_t alignment = larger(alignof(shared_state<T>), MachineAlignment);
  static constexpr std::size_t offset = round_up(sizeof(shared_state_base), MachineAlignment);
  static constexpr std::size_t size =
      round_up(larger(sizeof(shared_state<T>), offset + MachineSize), alignment);
  static constexpr std::uintptr_t finished_word = shared_state_base::finished_word(size, alignment);

  MOVENEXT_INLINE static void* machine(void* frame) noexcept {
    return static_cast<unsigned char*>(frame) + offset;
  }

  // Holds a new block while its machine is built.
  MOVENEXT_INLINE explicit sized_frame(void* block = frame_pool::allocate(size, alignment))
      : state_(::new (place{block}) shared_state<T>) {}
  sized_frame(const sized_frame&) = delete;
  sized_frame& operator=(const sized_frame&) = delete;
  MOVENEXT_INLINE ~sized_frame() {
    if (state_) frame_pool::put_back(state_, size, alignment);
  }
  MOVENEXT_INLINE void* machine() const noexcept { return machine(state_); }
  MOVENEXT_INLINE shared_state<T>* release() noexcept { return swap_in(state_, nullptr); }

private:
  shared_state<T>* state_;
};

template <class T, class Machine>
using task_frame = sized_frame<T, sizeof(Machine), alignof(Machine)>;

template <class T, class Make> MOVENEXT_INLINE shared_state<T>* make_frame(Make& make) {
  using frame_type = task_frame<T, decltype(make())>;
#if defined(MOVENEXT_NO_HEAP)
  frame_type frame(take_frame<decltype(make()), frame_type::size, frame_type::alignment>());
#else
  frame_type frame;
#endif
  ::new (place{frame.machine()}) decltype(make())(make());
  return frame.release();
}

MOVENEXT_NOINLINE inline continuation wake_and_give_nothing(waiter& woken) noexcept {
  wake(woken);
  return {};
}

// Gives what a function that has ended may jump to, unless this has to wake its waiter.
MOVENEXT_INLINE continuation wake_or_give(waiter* woken) noexcept {
  if (!woken) return {};
  return may_jump_to(*woken) ? woken->resume : wake_and_give_nothing(*woken);
}

// Hands a function's outcome over, and leaves it empty.
template <class T>
MOVENEXT_NOINLINE continuation finish_frame(void* frame, outcome<T>& result,
                                            std::uintptr_t done) noexcept {
  install(nullptr);
  repetition::leave(frame);
  return wake_or_give(static_cast<shared_state<T>*>(frame)->deliver(result, done));
}

// The same with a copy, so that the outcome itself stays in registers. In memory it would be copied
// with a wide load, which has to wait for its narrower stores.
template <class T>
MOVENEXT_INLINE continuation finish_copy(void* frame, outcome<T>& result,
                                         std::uintptr_t done) noexcept {
  kept_outcome<T> copy;
  copy.value.take_over(result);
  return finish_frame(frame, copy.value, done);
}

template <class T>
MOVENEXT_OPAQUE continuation finish_word_slowly(void* frame, bare_outcome word,
                                                std::uintptr_t done) noexcept {
  kept_outcome<T> result;
  result.value.adopt(word);
  return finish_frame(frame, result.value, done);
}

// The same for an outcome that is a word. It makes no call that returns, and so saves no register.
template <class T>
MOVENEXT_INLINE continuation finish_word_here(void* frame, bare_outcome word,
                                              std::uintptr_t done) noexcept {
  waiter* woken = nullptr;
  if (MOVENEXT_UNLIKELY(has_scoped_state()) ||
      MOVENEXT_UNLIKELY(!static_cast<shared_state<T>*>(frame)->try_finish(word, done, woken)))
    return finish_word_slowly<erased_t<T>>(frame, word, done);
  return wake_or_give(woken);
}

// For a machine that is not worth a copy of that.
template <class T>
MOVENEXT_OPAQUE continuation finish_word(void* frame, bare_outcome word,
                                         std::uintptr_t done) noexcept {
  return finish_word_here<T>(frame, word, done);
}

// A function starts with its caller's async_local values, and gives them back.
template <class = void>
MOVENEXT_NOINLINE void enter_with_care(continuation::function_type function, void* frame) {
  if (!static_cast<shared_state_base*>(frame)->is_starting())
    return resume_with_care(function, frame);
  const ambient_scope caller;
  const scoped_value others(abandonment_reason, abandonment_reason);
  prepare();
  function(frame);
}

MOVENEXT_BEGIN_TAGGED_UNION

// The function behind the continuation of a task's machine, with its body inlined. Starting calls
// it too.
template <class T, class Machine> MOVENEXT_NOINLINE void resume_machine(void* frame) {
  using frame_type = task_frame<T, Machine>;
  auto& machine = *static_cast<Machine*>(frame_type::machine(frame));
  continuation next;
  {
    kept_outcome<T> result;
    turn<T> current(result.value);
    current.resume = {&resume_machine<T, Machine>, frame};
    if (!try_enter(current.interruption))
      return enter_with_care(&resume_machine<T, Machine>, frame);
    // Such a machine comes here only from a pause, so this copy needs nothing before the awaits.
    if constexpr (starts_on_stack<Machine>)
      if (static_cast<unsigned>(machine.state) + 1ULL > awaits_of<Machine>) MOVENEXT_UNREACHABLE();
    machine.move_next(current);
    if (current.suspending) {
      if constexpr (!starts_on_stack<Machine>)
        static_cast<shared_state_base*>(frame)->leave_start();
      return current.pause(current.awaiter, {&resume_machine<T, Machine>, frame});
    }
    machine.~Machine();
    if constexpr (is_small_and_plain<T> && !starts_on_stack<Machine>)
      if (static_cast<shared_state<T>*>(frame)->try_end_start(result.value))
        return frame_pool::deallocate(frame, frame_type::size, frame_type::alignment);
    // The frame may be gone after these, which `async-bt` has to know.
    if constexpr (is_word<T> && starts_on_stack<Machine>)
      next = finish_word_here<T>(swap_in(frame, nullptr), result.value.release(),
                                 frame_type::finished_word);
    else if constexpr (is_word<T>)
      next = finish_word<erased_t<T>>(swap_in(frame, nullptr), result.value.release(),
                                      frame_type::finished_word);
    else if constexpr (is_small_and_plain<T>)
      next = finish_copy(swap_in(frame, nullptr), result.value, frame_type::finished_word);
    else
      next = finish_frame(swap_in(frame, nullptr), result.value, frame_type::finished_word);
  }
  // A jump from shared code would be predicted less well.
  if (next) MOVENEXT_TAIL_CALL return next.function()(next.argument());
}

MOVENEXT_END_TAGGED_UNION

} // namespace movenext::detail
