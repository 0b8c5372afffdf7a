// The builders of functions that return `task<T>` or `void`.
#pragma once

#include <movenext/builder.hpp>
#include <movenext/detail/task_frame.hpp>
#include <movenext/task.hpp>

namespace movenext {

template <class T> struct task_builder : basic_builder<T> {
  // Runs the machine up to its first pause. If it ends first, no other thread has seen the frame,
  // so the result goes straight into the task, with no atomic operation.
  template <class Make> MOVENEXT_INLINE static task<T> start(Make make) {
    return launch<decltype(make())>(detail::make_frame<T>(make));
  }

  // For a builder that keeps state: first calls `prepare(builder)`, which must not throw.
  template <class Make, class Prepare> static task<T> start(Make make, Prepare prepare) {
    detail::shared_state<T>* frame = detail::make_frame<T>(make);
    void* machine = detail::task_frame<T, decltype(make())>::machine(frame);
    [&]() noexcept { prepare(static_cast<decltype(make())*>(machine)->builder); }();
    return launch<decltype(make())>(frame);
  }

  // `JustMade` says that the frame was allocated by this thread, in this call.
  template <class Machine, bool JustMade = true>
  MOVENEXT_INLINE static task<T> launch(detail::shared_state<T>* frame) {
    using frame_type = detail::task_frame<T, Machine>;
    task<T> started;
    const detail::ambient_scope caller;
    turn<T> first{{{&detail::resume_machine<T, Machine>, frame}},
                  detail::task_access::local(started)};
    auto& machine = *static_cast<Machine*>(frame_type::machine(frame));
    machine.move_next(first);
    if (MOVENEXT_LIKELY(!first.suspending)) {
      machine.~Machine();
      if constexpr (JustMade)
        detail::frame_pool::put_back(frame, frame_type::size, frame_type::alignment);
      else
        detail::frame_pool::deallocate(frame, frame_type::size, frame_type::alignment);
    } else {
      first.result.set_elsewhere(frame);
      if (MOVENEXT_UNLIKELY(first.again)) detail::go_on(first.resume);
    }
    return started;
  }
};

struct void_builder : basic_builder<void> {
  template <class Make> static void start(Make make) {
    task<> started = task_builder<void>::start(make);
    detail::task_access::drop(started, detail::on_fault::unhandled);
  }
};

template <class T> struct builder_traits<task<T>> {
  using builder = task_builder<T>;
};
template <> struct builder_traits<void> {
  using builder = void_builder;
};

} // namespace movenext
