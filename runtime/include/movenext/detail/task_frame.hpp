#pragma once

#include <movenext/builder.hpp>
#include <movenext/detail/shared_state.hpp>

#include <cstddef>
#include <new>

namespace movenext::detail {

constexpr std::size_t larger(std::size_t a, std::size_t b) noexcept { return a < b ? b : a; }
constexpr std::size_t round_up(std::size_t size, std::size_t to) noexcept {
  return (size + to - 1) / to * to;
}

template <class Builder> using starts_on_stack = typename Builder::stack_tag;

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
  MOVENEXT_INLINE sized_frame()
      : state_(::new (place{frame_pool::allocate(size, alignment)}) shared_state<T>) {}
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
  task_frame<T, decltype(make())> frame;
  ::new (place{frame.machine()}) decltype(make())(make());
  return frame.release();
}

// The last act of a resumed function, in the general case.
template <class T>
MOVENEXT_NOINLINE waiter* finish_frame(void* frame, outcome<T>& result,
                                       std::uintptr_t done) noexcept {
  install(nullptr);
  return static_cast<shared_state<T>*>(frame)->deliver(result, done);
}

template <class T>
MOVENEXT_NOINLINE void finish_and_wake(void* frame, bare_outcome word, std::uintptr_t done) {
  waiter* woken;
  {
    outcome<T> result;
    result.adopt(word);
    woken = finish_frame(frame, result, done);
  }
  wake_last(woken);
}

// The usual end of a function whose outcome is a word. A call costs as much as all the rest of a
// small machine, and one that returned would have every resumption save registers.
template <class T>
MOVENEXT_INLINE bool try_finish_frame(void* frame, bare_outcome word, std::uintptr_t done,
                                      waiter*& woken) noexcept {
  return MOVENEXT_LIKELY(!this_thread.locals) &&
         MOVENEXT_LIKELY(static_cast<shared_state<T>*>(frame)->try_finish(word, done, woken));
}

MOVENEXT_BEGIN_TAGGED_UNION

// The function behind the continuation of a task's machine.
template <class T, class Machine> void resume_machine(void* frame) {
  if (is_unprepared()) return resume_with_care(&resume_machine<T, Machine>, frame);
  using frame_type = task_frame<T, Machine>;
  constexpr std::uintptr_t done = frame_type::finished_word;
  auto& machine = *static_cast<Machine*>(frame_type::machine(frame));
  [[maybe_unused]] bare_outcome word;
  waiter* woken = nullptr;
  {
    outcome<T> result;
    for (;;) {
      turn<T> current{{{&resume_machine<T, Machine>, frame}}, result};
      machine.move_next(current);
      if (!current.suspending) break;
      if (MOVENEXT_LIKELY(!current.again)) return install(nullptr);
    }
    machine.~Machine();
    if constexpr (is_word<T>)
      word = result.release();
    else
      woken = finish_frame(frame, result, done);
  }
  if constexpr (is_word<T>)
    if (!try_finish_frame<T>(frame, word, done, woken))
      return finish_and_wake<T>(swap_in(frame, nullptr), word, done);
  frame = nullptr; // It may be gone, which `async-bt` has to know.
  if (!woken) return;
  if (!may_jump_to(*woken)) return wake(*woken);
  MOVENEXT_TAIL_CALL return woken->resume.function()(woken->resume.argument());
}

MOVENEXT_END_TAGGED_UNION

} // namespace movenext::detail
