// The builder of a machine whose bytes can be moved while it pauses, because nothing knows their
// address. It starts on the stack, where the optimiser can keep it in registers, and takes a frame
// only when it, or a callee fused into it, first pauses.
#pragma once

#include <movenext/port/copying.hpp>
#include <movenext/task_builder.hpp>

#include <cstddef>

namespace movenext {

// A machine is copied whole, with the fields that are still unset.
MOVENEXT_BEGIN_TAGGED_UNION

namespace detail {

// The machine on the stack, and the frame that it would need. Inlining makes all of it constant.
struct stack_start {
  void* machine;
  std::size_t machine_size, offset, size, alignment;
  continuation::function_type resume;
};

} // namespace detail

template <class T> struct stack_builder : task_builder<T> {
  using stack_tag = void;

  template <class Make> MOVENEXT_INLINE static task<T> start(Make make) {
    using machine_type = decltype(make());
    using frame_type = detail::task_frame<T, machine_type>;
    // The copy in the frame takes over, so this one is never destroyed. It holds nothing to destroy
    // once it has ended, either.
    union storage {
      MOVENEXT_INLINE explicit storage(Make& from) : machine(from()) {}
      MOVENEXT_INLINE ~storage() {} // NOLINT(modernize-use-equals-default)
      machine_type machine;
    } local(make);
    const detail::stack_start origin{
        &local.machine,   sizeof(machine_type),  frame_type::offset,
        frame_type::size, frame_type::alignment, &detail::resume_machine<T, machine_type>};

    task<T> started;
    const detail::ambient_scope caller;
    turn<T> first{{{}, false, false, &origin}, detail::task_access::local(started)};
    local.machine.move_next(first);
    if (MOVENEXT_UNLIKELY(first.suspending)) {
      first.result.set_elsewhere(static_cast<detail::shared_state<T>*>(first.resume.argument()));
      if (MOVENEXT_UNLIKELY(first.again)) detail::go_on(first.resume);
    }
    return started;
  }

  template <class Awaiter, class Machine>
  MOVENEXT_INLINE void await_on_completed(Awaiter& awaiter, Machine& machine, turn<T>& turn) {
    if (!turn.on_stack) return task_builder<T>::await_on_completed(awaiter, machine, turn);
    turn.undo_return();
    const detail::stack_start& origin = *turn.on_stack;
    void* frame = nullptr;
    detail::rollback stay_on_stack([&]() MOVENEXT_INLINE_LAMBDA {
      if (frame) detail::frame_pool::put_back(frame, origin.size, origin.alignment);
      machine.state = -1;
      awaiter.~Awaiter();
    });
    frame = ::new (detail::place{detail::frame_pool::allocate(origin.size, origin.alignment)})
        detail::shared_state_base;
    char* copy = static_cast<char*>(frame) + origin.offset;
    detail::relocate(copy, static_cast<const char*>(origin.machine), origin.machine_size);
    auto* moved = reinterpret_cast<Awaiter*>(
        copy + (reinterpret_cast<char*>(&awaiter) - static_cast<char*>(origin.machine)));
    turn.resume = {origin.resume, frame};
    turn.again = detail::pause_on<true>(*moved, turn.resume);
    turn.suspending = true;
    stay_on_stack.dismiss();
  }
};

MOVENEXT_END_TAGGED_UNION

template <class Task> using stack_builder_for = stack_builder<typename Task::value_type>;

} // namespace movenext
