// The builders of functions that return `task<T>` or `void`.
#pragma once

#include <movenext/builder.hpp>
#include <movenext/detail/task_frame.hpp>
#include <movenext/task.hpp>

namespace movenext {

MOVENEXT_BEGIN_TAGGED_UNION

template <class T> struct task_builder : basic_builder<T> {
  // Runs the machine up to its first pause. If it ends first, no other thread has seen it, so the
  // result goes straight into the task, with no atomic operation.
  template <class Make> MOVENEXT_INLINE static task<T> start(Make make) {
    if constexpr (detail::starts_on_stack<decltype(make())>)
      return start_on_stack(make);
    else
      return launch(detail::make_frame<T>(make), &detail::resume_machine<T, decltype(make())>);
  }

  // For a builder that keeps state: first calls `prepare(builder)`, which must not throw.
  template <class Make, class Prepare> static task<T> start(Make make, Prepare prepare) {
    using machine_type = decltype(make());
    static_assert(!detail::starts_on_stack<machine_type>, "the function must return your own type");
    detail::shared_state<T>* frame = detail::make_frame<T>(make);
    void* machine = detail::task_frame<T, machine_type>::machine(frame);
    [&]() noexcept { prepare(static_cast<machine_type*>(machine)->builder); }();
    return launch(frame, &detail::resume_machine<T, machine_type>);
  }

  MOVENEXT_INLINE static task<T> launch(detail::shared_state<T>* frame,
                                        continuation::function_type resume) noexcept {
    task<T> started;
    if constexpr (detail::is_bare_metal<T>)
      if (detail::is_interrupting()) {
        detail::task_access::local(started).set_elsewhere(frame);
        continuation(resume, frame)();
        return started;
      }
    frame->start_for(detail::task_access::local(started));
    resume(frame);
    return started;
  }

private:
  template <class Make> MOVENEXT_INLINE static task<T> start_on_stack(Make& make) {
    static_cast<void>(&detail::build_at<Make>);
    using machine_type = decltype(make());
    using frame_type = detail::task_frame<T, machine_type>;
    // The copy in the frame takes over, so this one is never destroyed.
    union storage {
      MOVENEXT_INLINE explicit storage(Make& from) : machine(from()) {}
      MOVENEXT_INLINE ~storage() {} // NOLINT(modernize-use-equals-default)
      machine_type machine;
    } local(make);
    detail::stack_start origin{&local.machine, frame_type::offset, frame_type::size,
                               frame_type::alignment, nullptr};

    task<T> started;
    const detail::ambient_scope caller;
    turn<T> first(detail::task_access::local(started));
    first.on_stack = &origin;
    local.machine.move_next(first);
    if (MOVENEXT_UNLIKELY(first.suspending)) {
      first.result.set_elsewhere(::new (detail::place{origin.frame}) detail::shared_state_base);
      detail::relocate(static_cast<char*>(frame_type::machine(origin.frame)),
                       reinterpret_cast<const char*>(&local.machine), sizeof local.machine);
      first.pause(first.awaiter, {&detail::resume_machine<T, machine_type>, origin.frame});
    }
    return started;
  }
};

MOVENEXT_END_TAGGED_UNION

struct void_builder : basic_builder<void> {
  template <class Make> static void start(Make make) {
    if constexpr (detail::is_bare_metal<Make>) {
      // It starts as dropped, so a function that never ends links none of the code for an end.
      detail::shared_state<void>* const frame = detail::make_frame<void>(make);
      frame->word.store(static_cast<std::uintptr_t>(detail::on_fault::unhandled));
      continuation(&detail::resume_machine<void, decltype(make())>, frame)();
    } else {
      task<> started = task_builder<void>::start(make);
      detail::task_access::drop(started, detail::on_fault::unhandled);
    }
  }
};

template <class T> struct builder_traits<task<T>> {
  using builder = task_builder<T>;
};
template <> struct builder_traits<void> {
  using builder = void_builder;
};

} // namespace movenext
