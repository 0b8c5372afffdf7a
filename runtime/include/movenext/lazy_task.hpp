#pragma once

#include <movenext/task_builder.hpp>

#include <stdexcept>
#include <type_traits>
#include <utility>

namespace movenext {

template <class T> struct lazy_task_builder;

namespace detail {

// In a chain of lazy tasks each starts the next, and those that find the stack deep wait their
// turn.
MOVENEXT_COLD inline bool try_start_later(continuation start) noexcept {
  MOVENEXT_TRY { start = continuation_with_locals::wrap_if_any(start); }
  MOVENEXT_CATCH_ALL { return false; }
  if (try_postpone(this_thread.resumptions.waiting, {start, this_thread.context})) return true;
  continuation_with_locals::discard(start);
  return false;
}

} // namespace detail

// A call of an async function that has not begun. It starts when it is awaited, or on `start()`.
// Dropping it before then only destroys the arguments.
template <class T = void> class [[nodiscard]] lazy_task {
public:
  using value_type = T;
  MOVENEXT_EDITOR_RETURNS(lazy_task, T)

  // An empty task, like one that was moved from.
  lazy_task() = default;
  lazy_task(lazy_task&& other) noexcept
      : frame_(std::exchange(other.frame_, nullptr)), actions_(other.actions_),
        started_(std::move(other.started_)) {}
  lazy_task& operator=(lazy_task&& other) noexcept {
    lazy_task incoming(std::move(other));
    std::swap(frame_, incoming.frame_);
    std::swap(actions_, incoming.actions_);
    started_ = std::move(incoming.started_);
    return *this;
  }
  ~lazy_task() {
    if (frame_) detail::dispose({actions_->discard, frame_});
  }

  // Consumes the lazy task, and runs the function up to its first pause.
  task<T> start() {
    detail::task_access::require_unawaited(started());
    return std::move(started_);
  }

  detail::configured_awaiter<task<T>&, T> get_awaiter() & { return {started(), true}; }
  detail::configured_awaiter<task<T>, T> get_awaiter() && { return {start(), true}; }

private:
  friend lazy_task_builder<T>;

  struct actions {
    continuation::function_type resume, discard;
  };

  lazy_task(detail::shared_state<T>* frame, const actions& machine_actions) noexcept
      : frame_(frame), actions_(&machine_actions) {}

  task<T>& started() {
    if (frame_) started_ = launch(std::exchange(frame_, nullptr), actions_->resume);
    return started_;
  }

  static task<T> launch(detail::shared_state<T>* frame, continuation::function_type resume) {
    task<T> later;
    if (MOVENEXT_UNLIKELY(detail::is_too_deep(detail::this_thread.resumptions)) &&
        detail::try_start_later({resume, frame})) {
      detail::task_access::local(later).set_elsewhere(frame);
      return later;
    }
    const detail::resumption_scope scope;
    return task_builder<T>::launch(frame, resume);
  }

  detail::shared_state<T>* frame_ = nullptr;
  const actions* actions_ = nullptr;
  task<T> started_;
};

template <class T> struct lazy_task_builder : basic_builder<T> {
  template <class Make> static lazy_task<T> start(Make make) {
    using machine_type = decltype(make());
    static constexpr typename lazy_task<T>::actions actions{
        &detail::resume_machine<T, machine_type>, &discard<machine_type>};
    return {detail::make_frame<T>(make), actions};
  }

private:
  template <class Machine> static void discard(void* frame) noexcept {
    using frame_type = detail::task_frame<T, Machine>;
    static_cast<Machine*>(frame_type::machine(frame))->~Machine();
    detail::frame_pool::deallocate(frame, frame_type::size, frame_type::alignment);
  }
};

template <class T> struct builder_traits<lazy_task<T>> {
  using builder = lazy_task_builder<T>;
};

} // namespace movenext
