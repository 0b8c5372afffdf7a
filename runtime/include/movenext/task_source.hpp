#pragma once

#include <movenext/detail/part_ending.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/detail/promise.hpp>
#include <movenext/port/atomic.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/port/hand_off.hpp>
#include <movenext/port/waking.hpp>

#include <cstddef>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace movenext {

struct run_continuations_asynchronously_t {
  explicit run_continuations_asynchronously_t() = default;
};
inline constexpr run_continuations_asynchronously_t run_continuations_asynchronously{};

namespace detail {
struct no_value {};
// The type of a parameter that takes a T, which may be void.
template <class T> using argument_t = std::conditional_t<std::is_void_v<T>, no_value, T>;
} // namespace detail

// A task that is finished by hand. Copies share it, and the first to set it wins. If the last copy
// goes without one having done so, the task faults with broken_promise.
template <class T = void> class task_source {
  template <class U> using if_void = std::enable_if_t<std::is_void_v<U>, int>;

public:
  task_source() : state_(new state) {}
  // Setting this source never resumes the awaiting function inside the call.
  explicit task_source(run_continuations_asynchronously_t) : task_source() {
    state_->deliver = &deliver_elsewhere;
  }
  task_source(const task_source& other) noexcept : state_(other.state_) {
    // Relaxed: `other` holds a reference.
    if (state_) state_->copies.fetch_add(1, std::memory_order_relaxed);
  }
  task_source(task_source&& other) noexcept : state_(std::exchange(other.state_, nullptr)) {}
  task_source& operator=(task_source other) noexcept {
    std::swap(state_, other.state_);
    return *this;
  }
  ~task_source() {
    // Acquire-release: every use of another copy comes before the end. The load spares the only
    // copy a locked instruction.
    if (state_ && (state_->copies.load(std::memory_order_acquire) == 1 ||
                   state_->copies.fetch_sub(1, std::memory_order_acq_rel) == 1))
      end();
  }

  // May be called once.
  task<T> get_task() const {
    if (!claim(checked().taken)) detail::fail<std::logic_error>("get_task was already called");
    if (MOVENEXT_UNLIKELY(detail::simulating) && !state_->settled.load(std::memory_order_relaxed))
      state_->note.begin({&cancel_task, state_});
    return std::move(state_->consumer);
  }

  bool try_set_result(detail::argument_t<T> value) const {
    return try_set([&](auto& result) { result.try_set_value(std::forward<T>(value)); });
  }
  template <class U = T, if_void<U> = 0> bool try_set_result() const {
    return try_set([](auto& result) { result.set_value(); });
  }
  bool try_set_exception(detail::error_ptr error) const {
    error = detail::non_null(std::move(error));
    return try_set([&](auto& result) { result.set_error(std::move(error)); });
  }
  bool try_set_canceled() const {
    return try_set([](auto& result) { result.set_error(detail::cancellation_error()); });
  }

  void set_result(detail::argument_t<T> value) const {
    require(try_set_result(std::forward<T>(value)));
  }
  template <class U = T, if_void<U> = 0> void set_result() const { require(try_set_result()); }
  void set_exception(detail::error_ptr error) const {
    require(try_set_exception(std::move(error)));
  }
  void set_canceled() const { require(try_set_canceled()); }

private:
  using delivery = void (*)(detail::promise<T>&, detail::outcome<T>&) noexcept;

  struct state : detail::pooled {
    detail::atomic<std::size_t> copies{1};
    detail::atomic<bool> taken{false}, settled{false};
    delivery deliver = nullptr; // Null to resume inline. A pointer keeps the pool out of programs.
    task<T> consumer;
    detail::promise<T> done{consumer};
    detail::wait_note note;
  };

  state& checked() const {
    if (!state_) detail::fail<std::logic_error>("the task_source was moved from");
    return *state_;
  }

  // Relaxed: the winner alone touches what the flag guards.
  static bool claim(detail::atomic<bool>& flag) noexcept {
    return !flag.exchange(true, std::memory_order_relaxed);
  }

  static void require(bool was_first) {
    if (!was_first) detail::fail<std::logic_error>("the task_source was already set");
  }

  // The source may still be set afterwards, to no effect.
  static void cancel_task(void* source) noexcept {
    static_cast<state*>(source)->done.set_error(detail::cancellation_error());
  }

  template <class Fill> bool try_set(Fill fill) const {
    if (!claim(checked().settled)) return false;
    detail::outcome<T> result;
    fill(result);
    finish(*state_, result);
    return true;
  }

  // Whoever resumes may destroy the source, so nothing touches it afterwards.
  static void finish(state& source, detail::outcome<T>& result) noexcept {
    source.note.end();
    if (MOVENEXT_UNLIKELY(!source.done)) return;
    if (source.deliver) return source.deliver(source.done, result);
    source.done.finish(result);
  }

  static void deliver_elsewhere(detail::promise<T>& done, detail::outcome<T>& result) noexcept {
    detail::hand_off_resumptions([&] { done.finish(result); });
  }

  // For `group_wait`. Another copy may still set it.
  friend void movenext_end_waits(const task_source& ending) noexcept {
    if (ending.state_ && ending.state_->copies.load(std::memory_order_relaxed) == 1)
      ending.try_set_exception(detail::make_error<broken_promise>());
  }

  void end() noexcept {
    state* const source = state_;
    source->note.end();
    if (source->done && source->taken.load(std::memory_order_relaxed)) {
      const detail::part_ending scope(this);
      detail::outcome<T> broken;
      broken.set_error(detail::make_error<broken_promise>());
      finish(*source, broken);
    }
    delete source;
  }

  state* state_;
};

} // namespace movenext
