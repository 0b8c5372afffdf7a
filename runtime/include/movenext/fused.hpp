// A directly awaited call whose machine lives inside its caller's: no task, no allocation and no
// atomic operation. Only the outermost machine has a continuation. Resuming it walks down to the
// innermost one, which is cheap because every step is a direct call.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/builder.hpp>
#include <movenext/detail/task_frame.hpp>

#include <cstddef>
#include <cstdint>
#include <new>

namespace movenext {
namespace detail {

// Larger callees go to the frame pool, so that a rarely taken call cannot bloat every frame.
inline constexpr std::size_t max_embedded_size = 1024;

// A machine that may start on the stack has to hold all its callees, or could not be copied whole.
template <class Machine, class Builder = decltype(Machine::builder)>
inline constexpr bool is_embedded =
    sizeof(Machine) <= max_embedded_size || is_valid<starts_on_stack, Builder>;

template <class Machine, bool = is_embedded<Machine>> struct callee {
  MOVENEXT_INLINE callee() noexcept {
  } // NOLINT(modernize-use-equals-default): the union would delete it.
  callee(const callee&) = delete;
  callee& operator=(const callee&) = delete;
  MOVENEXT_INLINE ~callee() {} // NOLINT(modernize-use-equals-default): `end` destroys the machine.

  template <class Make> MOVENEXT_INLINE void build(Make& make) {
    ::new (static_cast<void*>(&machine)) Machine(make());
  }
  MOVENEXT_INLINE Machine& get() noexcept { return machine; }
  MOVENEXT_INLINE void end() noexcept { machine.~Machine(); }

  // The mark takes the place of `state`, the machine's first field, so that testing it and the
  // machine's own `switch` share one load.
  void mark_ended() noexcept { ::new (static_cast<void*>(&machine)) int(-2); }
  MOVENEXT_INLINE bool is_marked() noexcept { return *reinterpret_cast<int*>(&machine) == -2; }

  union {
    Machine machine;
  };
};

template <class Machine> struct callee<Machine, false> {
  using frame_type = task_frame<void, Machine>;

  template <class Make> void build(Make& make) { frame = frame_type::create(make); }

  Machine& get() noexcept { return frame_type::machine(frame); }
  void end() noexcept {
    get().~Machine();
    frame_pool::deallocate(frame, frame_type::size, frame_type::alignment);
  }

  void mark_ended() noexcept { frame = nullptr; }
  bool is_marked() const noexcept { return !frame; }

  void* frame;
};

// The context and the async_local values that a fused call gives back to its caller.
class surroundings {
public:
  // Returns the values that it has recorded.
  MOVENEXT_INLINE const ambient* record() noexcept {
    word_ = reinterpret_cast<std::uintptr_t>(this_thread.context);
    if (MOVENEXT_LIKELY(!this_thread.locals)) return nullptr;
    locals_ = hold(this_thread.locals);
    word_ |= has_locals;
    return this_thread.locals;
  }

  MOVENEXT_INLINE void forget() noexcept {
    if (word_ & has_locals) release(locals_);
  }

  // Restores the values. Returns the context if this thread is not on it, or else null.
  MOVENEXT_INLINE scheduler* restore() noexcept {
    if (MOVENEXT_LIKELY((word_ | reinterpret_cast<std::uintptr_t>(this_thread.locals)) == 0))
      return nullptr;
    install(word_ & has_locals ? locals_ : nullptr);
    auto* context = reinterpret_cast<scheduler*>(word_ & ~has_locals); // NOLINT(*-no-int-to-ptr)
    return context == this_thread.context ? nullptr : context;
  }

private:
  MOVENEXT_COLD static ambient* hold(ambient* values) noexcept { return retain(values); }

  static constexpr std::uintptr_t has_locals = 1;
  std::uintptr_t word_;
  ambient* locals_; // Left unset without `has_locals`, which saves a store for each call.
};

} // namespace detail

MOVENEXT_BEGIN_TAGGED_UNION

template <class Machine> class fused_awaiter {
public:
  using result_type = typename decltype(Machine::builder)::result_type;

  // The order of the steps here and below keeps every rare call away from between a store and the
  // load that follows it, so that arguments and results pass from level to level in registers.
  template <class Make> MOVENEXT_INLINE explicit fused_awaiter(Make make) {
    const detail::ambient* recorded = caller_.record();
    detail::rollback forget([this]() MOVENEXT_INLINE_LAMBDA { caller_.forget(); });
    callee_.build(make);
    forget.dismiss();
    if (MOVENEXT_UNLIKELY(recorded != detail::this_thread.locals)) { // An argument has set a value.
      caller_.forget();
      caller_.record();
    }
  }

  fused_awaiter(const fused_awaiter&) = delete;
  fused_awaiter& operator=(const fused_awaiter&) = delete;
  MOVENEXT_INLINE ~fused_awaiter() { result_.~outcome(); }

  // Starts or resumes the callee. If it pauses, so has the caller, whose machine must not be
  // touched.
  MOVENEXT_INLINE bool is_completed(turn_base& caller) noexcept {
    if (MOVENEXT_UNLIKELY(callee_.is_marked())) return true;
    detail::outcome<result_type> ended;
    turn<result_type> inner{{caller.resume, false, false, caller.on_stack}, ended};
    callee_.get().move_next(inner);
    if (inner.suspending) {
      if (caller.on_stack) caller.resume = inner.resume;
      caller.suspending = true;
      caller.again = inner.again;
      return false;
    }
    callee_.end();
    scheduler* home = caller_.restore();
    ::new (static_cast<void*>(&result_)) detail::outcome<result_type>(std::move(ended));
    if (MOVENEXT_LIKELY(!home || caller.on_stack)) return true;
    callee_.mark_ended();
    caller.suspending = true;
    caller.again = return_to(*home, caller.resume);
    return false;
  }

  MOVENEXT_INLINE result_type get_result(detail::at_end_of_expression<fused_awaiter>&& end = {}) {
    end.object = this;
    return result();
  }
  MOVENEXT_INLINE result_type result() { return result_.take(); }

  // For backtraces. Null once the callee has ended.
  Machine* running_callee() noexcept { return callee_.is_marked() ? nullptr : &callee_.get(); }

  template <class Outcome> MOVENEXT_INLINE bool pass_error(Outcome& into) noexcept {
    if (MOVENEXT_LIKELY(result_.kind() == detail::holds::value)) return false;
    into.set_error(result_.take_error());
    return true;
  }

private:
  // Returns whether the context ran the continuation at once.
  MOVENEXT_COLD static bool return_to(scheduler& context, continuation resume) noexcept {
    turn_base turn{resume};
    detail::suspend(turn, [&](continuation next) { context.post(next); });
    return turn.again;
  }

  detail::callee<Machine> callee_;
  detail::surroundings caller_;
  union {
    detail::outcome<result_type> result_; // Built when the callee has ended.
  };
};

MOVENEXT_END_TAGGED_UNION

} // namespace movenext
