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
// takes when it has ended.
template <class T, class Machine> struct task_frame {
  static constexpr std::size_t alignment = larger(alignof(shared_state<T>), alignof(Machine));
  static constexpr std::size_t offset = round_up(sizeof(shared_state_base), alignof(Machine));
  static constexpr std::size_t size =
      round_up(larger(sizeof(shared_state<T>), offset + sizeof(Machine)), alignment);

  static void* machine_address(void* frame) noexcept {
    return static_cast<unsigned char*>(frame) + offset;
  }
  static Machine& machine(void* frame) noexcept {
    return *static_cast<Machine*>(machine_address(frame));
  }

  template <class Make> MOVENEXT_INLINE static shared_state<T>* create(Make& make) {
    void* frame = frame_pool::allocate(size, alignment);
    rollback give_back([&] { frame_pool::put_back(frame, size, alignment); });
    auto* state = ::new (frame) shared_state<T>;
    ::new (machine_address(frame)) Machine(make());
    give_back.dismiss();
    return state;
  }

  MOVENEXT_INLINE static void run(void* frame) {
    outcome<T> result;
    for (;;) {
      turn<T> current{{{&resume<task_frame>, frame}}, result};
      machine(frame).move_next(current);
      if (!current.suspending) break;
      if (MOVENEXT_LIKELY(!current.again)) return;
    }
    machine(frame).~Machine();
    static_cast<shared_state<T>*>(frame)
        ->template finish<is_valid<starts_on_stack, decltype(Machine::builder)>>(result, size,
                                                                                 alignment);
  }
};

} // namespace movenext::detail
