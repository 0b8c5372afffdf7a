// The builder of functions that return `stream<T>`, and `emit`.
//
// `next()` runs the machine on its own stack. If that reaches an `emit`, the item goes straight
// into a finished task, with no atomic operation. If it pauses on anything else, whoever resumes it
// delivers the item through a promise.
#pragma once

#include <movenext/builder.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/detail/promise.hpp>
#include <movenext/detail/resumable_wait.hpp>
#include <movenext/gen/description.hpp>
#include <movenext/stream.hpp>

#include <atomic>
#include <memory>
#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace movenext {

template <class T> struct stream_builder;

namespace detail {

// The operand of `await emit(v)`. The builder of a stream never calls `on_completed`.
template <class Value> struct [[nodiscard]] emission {
  bool is_completed() const noexcept { return false; }
  void on_completed(continuation) const noexcept {
    static_assert(!std::is_same_v<Value, Value>, "'emit' needs a function that returns a stream");
  }
  void get_result() const noexcept {}
  bool ends_function() const noexcept { return *stopping; }

  Value&& value;
  const bool* stopping;
};

// The part of a stream's frame that its builder can name.
template <class T> struct emitter : stream_source<T> {
  std::optional<T> item; // Engaged from an `emit` until it is delivered.
  bool stopping = false; // Every `emit` acts as `return;`.

protected:
  ~emitter() = default;
};

template <class T, class Machine> class stream_frame final : public emitter<T>, public pooled {
public:
  template <class Make> explicit stream_frame(Make& make) : machine_(make()) {}
  // The machine has been destroyed by now.
  ~stream_frame() { release(locals_); }

  task<std::optional<T>> next() override {
    if (MOVENEXT_UNLIKELY(unclaimed_ && unclaimed_->is_full()))
      return item_wait::start(unclaimed_->take(), unclaimed_);
    // Acquire, here and below: a resting phase publishes the frame.
    const phase seen = phase_.load(std::memory_order_acquire);
    if (MOVENEXT_UNLIKELY(seen == phase::running))
      fail<std::logic_error>("the stream's previous next() has not finished");
    if (MOVENEXT_UNLIKELY(seen == phase::ended)) return from_result(std::optional<T>());
    return advance(seen);
  }

  task<> close() noexcept override {
    task<> ended = std::move(close_task);
    const phase seen = phase_.exchange(phase::closed, std::memory_order_acq_rel);
    if (seen == phase::fresh) machine_.~Machine();
    if (seen != phase::running) wind_up(seen);
    return ended;
  }

  // Behind the continuation.
  static void run(void* frame) {
    stream_frame& self = from(frame);
    self.is_resumed_ = true;
    outcome<void> result;
    const stop reached = self.step(result);
    if (reached == stop::paused) return;
    if (self.stopping) return self.leave().finish(result);
    self.deliver(reached, result);
  }

  task<> close_task;
  promise<void> done{close_task};

private:
  friend machine_home<stream_builder<T>, Machine>;

  using item_wait = resumable_wait<std::optional<T>>;
  enum class phase : unsigned char { fresh, running, at_emit, ended, closed };
  enum class stop : unsigned char { paused, emitted, ended };

  static stream_frame& from(void* frame) noexcept {
    return static_cast<stream_frame&>(*static_cast<emitter<T>*>(frame));
  }

  void let_go() noexcept {
    if (holds_.fetch_sub(1, std::memory_order_acq_rel) == 1) delete this;
  }

  // The producer's last use of the frame.
  promise<void> leave() noexcept {
    promise<void> closer = std::move(done);
    let_go();
    return closer;
  }

  task<std::optional<T>> advance(phase seen) {
    task<std::optional<T>> item_task;
    pending_ = promise<std::optional<T>>(item_task);
    phase_.store(phase::running, std::memory_order_relaxed);
    holds_.store(2, std::memory_order_relaxed); // The producer is at rest, so nobody else counts.

    const ambient_scope consumer;
    if (seen == phase::at_emit) install(std::exchange(locals_, nullptr));
    outcome<void> result;
    const stop reached = step(result);
    if (reached == stop::paused ||
        MOVENEXT_UNLIKELY(phase_.load(std::memory_order_relaxed) == phase::closed)) {
      if (reached != stop::paused) deliver(reached, result); // It has dropped its own stream.
      item_task = item_wait::start(std::move(item_task), unclaimed_);
      let_go();
      return item_task;
    }
    holds_.store(1, std::memory_order_relaxed);
    pending_.retract(item_task);
    phase_.store(settle(reached, result, task_access::local(item_task)), std::memory_order_relaxed);
    return item_task;
  }

  // Runs the machine as far as it goes. After `paused`, another thread may be running it.
  stop step(outcome<void>& result) noexcept {
    for (;;) {
      turn<void> current{{{&resume<stream_frame>, static_cast<emitter<T>*>(this)}}, result};
      machine_.move_next(current);
      if (!current.suspending) break;
      if (current.again) continue;
      // `emit` leaves a value in the result, as a mark on this stack.
      return result.kind() == holds::value ? stop::emitted : stop::paused;
    }
    machine_.~Machine();
    return stop::ended;
  }

  // Moves what the machine produced into the outcome of `next()`, and gives the new phase.
  phase settle(stop reached, outcome<void>& result, outcome<std::optional<T>>& into) noexcept {
    if (MOVENEXT_LIKELY(reached == stop::emitted)) {
      into.try_set_value(std::move(this->item));
      this->item.reset();
      locals_ = retain(this_thread.locals);
      return phase::at_emit;
    }
    if (result.has_error())
      into.set_error(result.take_error());
    else
      into.set_value();
    return phase::ended;
  }

  void deliver(stop reached, outcome<void>& result) noexcept {
    promise<std::optional<T>> consumer = std::move(pending_);
    is_resumed_ = false;
    outcome<std::optional<T>> delivered;
    const phase resting = settle(reached, result, delivered);
    const bool closed = phase_.exchange(resting, std::memory_order_acq_rel) == phase::closed;
    consumer.finish(delivered);
    if (closed) wind_up(resting);
  }

  // Called once the stream is closed and the machine is not running.
  void wind_up(phase resting) noexcept {
    if (resting != phase::at_emit) return leave().set_value();
    this->stopping = true;
    const ambient_scope closer;
    const hidden_exceptions hidden; // The producer must end now, even if the closer is unwinding.
    install(std::exchange(locals_, nullptr));
    run(static_cast<emitter<T>*>(this));
  }

  std::atomic<phase> phase_{phase::fresh};
  std::atomic<unsigned char> holds_{1}; // The producer, and a `next()` that has not returned.
  bool is_resumed_ = false;             // For backtraces: it is not running inside `next()`.
  promise<std::optional<T>> pending_;
  std::shared_ptr<set_aside<std::optional<T>>> unclaimed_; // From a `next()` that was withdrawn.
  ambient* locals_ = nullptr; // The producer's async_local values, while it rests at an `emit`.
  union {
    Machine machine_;
  };
};

template <class T, class Machine> struct machine_home<stream_builder<T>, Machine> {
  using frame_type = stream_frame<T, Machine>;

  static continuation::function_type resumer() noexcept { return &resume<frame_type>; }
  static void* machine(void* frame) noexcept { return &frame_type::from(frame).machine_; }
  static const waiter_word* awaiters(void* frame) noexcept {
    const frame_type& self = frame_type::from(frame);
    return self.pending_ ? self.pending_.awaiters() : self.done.awaiters();
  }
  static bool is_called_again(void* frame) noexcept { return !frame_type::from(frame).is_resumed_; }
};

} // namespace detail

// `await emit(v);` hands `v` to the stream's consumer, and pauses until it asks for more.
#pragma push_macro("emit")
#undef emit
template <class Value> detail::emission<Value> emit(Value&& value) noexcept {
  return {std::forward<Value>(value), nullptr};
}
#pragma pop_macro("emit")

// The same, for a file in which `emit` is Qt's macro.
template <class Value> detail::emission<Value> yield_return(Value&& value) noexcept {
  return {std::forward<Value>(value), nullptr};
}

template <class T> struct stream_builder : basic_builder<void> {
  template <class Make> static stream<T> start(Make make) {
    return stream<T>(*new detail::stream_frame<T, decltype(make())>(make));
  }

  using basic_builder<void>::await_on_completed;

  template <class Value, class Machine>
  void await_on_completed(awaiter_for<detail::emission<Value>>& awaiter, Machine& machine,
                          turn_type& turn) {
    static_assert(std::is_convertible_v<Value, T>, "the stream cannot hold this value");
    auto& frame = *static_cast<detail::emitter<T>*>(turn.resume.argument());
    awaiter.operand.stopping = &frame.stopping;
    if (MOVENEXT_UNLIKELY(frame.stopping)) {
      turn.again = true;
    } else {
      detail::rollback keep_running([&] { machine.state = -1; });
      frame.item.emplace(std::forward<Value>(awaiter.operand.value));
      keep_running.dismiss();
      turn.result.set_value();
    }
    turn.suspending = true;
  }
};

template <class T> struct builder_traits<stream<T>> {
  using builder = stream_builder<T>;
};

} // namespace movenext
