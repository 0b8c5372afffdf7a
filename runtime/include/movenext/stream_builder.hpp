// The builder of functions that return `stream<T>`, and `emit`.
//
// `next()` runs the machine on its own stack. If that reaches an `emit`, the item goes straight
// into a finished task, with no lock. If it pauses on anything else, whoever resumes it delivers
// the item through the outlet.
#pragma once

#include <movenext/builder.hpp>
#include <movenext/detail/pooled.hpp>
#include <movenext/detail/promise.hpp>
#include <movenext/detail/stream_outlet.hpp>
#include <movenext/gen/description.hpp>
#include <movenext/port/error_ptr.hpp>
#include <movenext/stream.hpp>

#include <memory>
#include <optional>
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

// Whether an awaiter is the only holder of a task.
template <class Awaiter> inline constexpr bool owns_task = false;
template <class U> inline constexpr bool owns_task<awaiter_for<task<U>>> = true;

// The part of a stream's frame that its builder can name.
template <class T> struct emitter : stream_outlet<T> {
  std::optional<T> item; // Engaged from an `emit` until it is delivered.
  bool stopping = false; // Every `emit` acts as `return;`.
};

template <class T, class Machine> class stream_frame final : public emitter<T> {
public:
#if defined(MOVENEXT_NO_HEAP)
  static void* operator new(std::size_t) {
    return take_frame<Machine, sizeof(stream_frame), alignof(stream_frame)>();
  }
  static void operator delete(void* frame, std::size_t size) noexcept {
    frame_pool::recycle(frame, size);
  }
#endif

  template <class Make> explicit stream_frame(Make& make) : machine_(make()) {}
  // The machine has been destroyed by now.
  ~stream_frame() override { release(locals_); }

  task<std::optional<T>> next() override {
    phase seen = this->resting_phase();
    if (MOVENEXT_UNLIKELY(seen == phase::ended)) return from_result(std::optional<T>());
    auto next = std::make_unique<taker>(*this);
    while (MOVENEXT_UNLIKELY(seen == phase::running)) {
      if (is_advancing_) this->refuse_next();
      if (auto taken = this->take(*next)) return next.release(), std::move(*taken);
      seen = this->resting_phase();
      if (seen == phase::ended) return from_result(std::optional<T>());
    }
    return advance(seen, *next.release());
  }

  task<> close() noexcept override {
    task<> ended = std::move(close_task);
    const phase seen = this->close_outlet();
    if (seen == phase::fresh) machine_.~Machine();
    if (seen != phase::running) wind_up(seen);
    return ended;
  }

  // Behind the continuation.
  static void run(void* frame, interruption found = {}) {
    stream_frame& self = from(frame);
    self.is_resumed_ = true;
    outcome<void> result;
    const stop reached = self.step(result, found);
    if (reached == stop::paused) return;
    if (!self.stopping) return self.come_to_rest(reached, result);
    if (result.kind() == holds::observed_error) { // It was abandoned, and so has ended as asked.
      result.clear();
      result.set_value();
    }
    self.leave().finish(result);
  }

  task<> close_task;
  promise<void> done{close_task};

private:
  friend machine_home<stream_builder<T>, Machine>;

  using typename stream_outlet<T>::phase;
  using typename stream_outlet<T>::taker;
  enum class stop : unsigned char { paused, emitted, ended };

  static stream_frame& from(void* frame) noexcept {
    return static_cast<stream_frame&>(*static_cast<emitter<T>*>(frame));
  }

  // The producer's last use of the frame.
  promise<void> leave() noexcept {
    promise<void> closer = std::move(done);
    this->let_go();
    return closer;
  }

  // `next` keeps the frame alive, whatever the producer does.
  task<std::optional<T>> advance(phase seen, taker& next) {
    this->set_phase(phase::running);
    const ambient_scope consumer;
    if (seen == phase::at_emit) install(std::exchange(locals_, nullptr));
    outcome<void> result;
    is_advancing_ = true;
    const stop reached = step(result);
    is_advancing_ = false;
    if (MOVENEXT_UNLIKELY(reached == stop::paused)) {
      if (auto taken = this->take(next)) return std::move(*taken);
      next.result().set_value(); // It has dropped its own stream, and ended on another thread.
      return next.make_finished_task();
    }
    const phase resting = settle(reached, result, next.result());
    this->set_phase(resting);
    task<std::optional<T>> finished = this->hand_out(next);
    if (MOVENEXT_UNLIKELY(this->is_closed())) wind_up(resting); // It has dropped its own stream.
    return finished;
  }

  MOVENEXT_BEGIN_TAGGED_UNION

  // Runs the machine as far as it goes. After `paused`, another thread may be running it.
  stop step(outcome<void>& result, interruption found = {}) noexcept {
    for (;; found = take_preparation()) {
      this->forget_awaited();
      turn<void> current(result);
      current.resume = {&resume<stream_frame>, static_cast<emitter<T>*>(this)};
      current.interruption = found;
      machine_.move_next(current);
      if (!current.suspending) break;
      if (!current.pause) return stop::emitted;
      repetition loop(current.resume.argument());
      current.pause(current.awaiter, current.resume);
      if (!loop.is_asked_for()) return stop::paused;
    }
    machine_.~Machine();
    return stop::ended;
  }

  MOVENEXT_END_TAGGED_UNION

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

  void come_to_rest(stop reached, outcome<void>& result) noexcept {
    is_resumed_ = false;
    outcome<std::optional<T>> made;
    const phase resting = settle(reached, result, made);
    if (this->deliver(made, resting)) wind_up(resting);
  }

  // Called once the stream is closed and the machine is not running.
  void wind_up(phase resting) noexcept {
    error_ptr fault = this->drop_late();
    if (resting != phase::at_emit)
      return fault ? leave().set_error(std::move(fault)) : leave().set_value();
    if (fault) report_unobserved(fault);
    this->stopping = true;
    const ambient_scope closer;
    const hidden_exceptions hidden; // The producer must end now, even if the closer is unwinding.
    install(std::exchange(locals_, nullptr));
    run(static_cast<emitter<T>*>(this));
  }

  bool is_advancing_ = false; // The consumer is inside `next()`.
  bool is_resumed_ = false;   // For backtraces: it is not running inside `next()`.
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
    return self.consumer_.load(std::memory_order_relaxed) ? &self.consumer_ : self.done.awaiters();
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

  template <class Awaiter, class Machine>
  void await_on_completed(Awaiter& awaiter, Machine& machine, turn_type& turn) {
    if constexpr (detail::owns_task<Awaiter>)
      static_cast<detail::emitter<T>*>(turn.resume.argument())->note_awaited(awaiter.operand);
    basic_builder<void>::await_on_completed(awaiter, machine, turn);
  }

  template <class Value, class Machine>
  void await_on_completed(awaiter_for<detail::emission<Value>>& awaiter, Machine&,
                          turn_type& turn) {
    static_assert(std::is_convertible_v<Value, T>, "the stream cannot hold this value");
    auto& frame = *static_cast<detail::emitter<T>*>(turn.resume.argument());
    awaiter.operand.stopping = &frame.stopping;
    if (MOVENEXT_UNLIKELY(frame.stopping)) return turn.suspend(nullptr, &detail::pause_not);
    frame.item.emplace(std::forward<Value>(awaiter.operand.value));
    turn.suspend(nullptr, nullptr);
  }
};

template <class T> struct builder_traits<stream<T>> {
  using builder = stream_builder<T>;
};

} // namespace movenext
