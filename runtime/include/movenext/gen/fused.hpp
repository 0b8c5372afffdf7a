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
template <class Machine>
inline constexpr bool is_embedded =
    sizeof(Machine) <= max_embedded_size || !has_heap<> || starts_on_stack<Machine>;

template <class Machine, bool = is_embedded<Machine>> struct callee {
  template <class Make> MOVENEXT_INLINE explicit callee(Make& make) : machine(make()) {}
  callee(const callee&) = delete;
  callee& operator=(const callee&) = delete;
  MOVENEXT_INLINE ~callee() {} // NOLINT(modernize-use-equals-default): `end` destroys the machine.

  MOVENEXT_INLINE Machine& get() noexcept { return machine; }
  MOVENEXT_INLINE void end() noexcept { machine.~Machine(); }

  // The mark takes the place of `state`, the machine's first field, so that testing it and the
  // machine's own `switch` share one load.
  MOVENEXT_INLINE void mark_ended() noexcept { ::new (detail::place{&machine}) int(-2); }
  MOVENEXT_INLINE bool is_marked() noexcept { return *reinterpret_cast<int*>(&machine) == -2; }

  union {
    Machine machine;
  };
};

template <class Machine> struct callee<Machine, false> {
  using frame_type = task_frame<void, Machine>;

  template <class Make> explicit callee(Make& make) : frame(make_frame<void>(make)) {}

  Machine& get() noexcept { return *static_cast<Machine*>(frame_type::machine(frame)); }
  void end() noexcept {
    get().~Machine();
    frame_pool::deallocate(frame, frame_type::size, frame_type::alignment);
  }

  void mark_ended() noexcept { frame = nullptr; }
  bool is_marked() const noexcept { return !frame; }

  void* frame;
};

// The pause of a caller whose callee has ended in another context.
MOVENEXT_COLD inline void return_to_context(void* caller, continuation resume) noexcept {
  repetition::leave(resume.argument());
  wake({continuation_with_locals::wrap_if_any(resume),
        static_cast<surroundings*>(caller)->context()});
  install(nullptr);
}

struct wanted_pause {
  pause_function how; // Null if the callee has ended.
  void* awaiter;
};

MOVENEXT_BEGIN_TAGGED_UNION

// The copy of a callee's body that its callers share, unless the compiler sees fit to inline it.
// The turn travels in registers: in memory, it would be read with loads that wait for its stores.
// No caller of this is on the stack.
template <class Machine, class T>
wanted_pause call_move_next(Machine& machine, outcome<T>& result, continuation resume,
                            interruption given) noexcept {
  kept_outcome<T> word;
  turn<T> current(is_word<T> ? word.value : result);
  current.resume = resume;
  current.interruption = given;
  machine.move_next(current);
  if (current.suspending) return {current.pause, current.awaiter};
  if constexpr (is_word<T>) (::new (place{&result}) outcome<T>)->adopt(word.value.release());
  return {};
}

// The part of a fused awaiter that all callees with one result type share.
template <class T> class fused_result {
public:
  using result_type = T;

  MOVENEXT_INLINE fused_result() noexcept {
    if constexpr (!is_word<T>) ::new (detail::place{&result_}) outcome<T>;
  }
  fused_result(const fused_result&) = delete;
  fused_result& operator=(const fused_result&) = delete;
  MOVENEXT_INLINE ~fused_result() { result_.~outcome(); }

  // Either leaves nothing to destroy.
  MOVENEXT_INLINE T get_result() { return result(); }
  MOVENEXT_INLINE T result() {
    if (MOVENEXT_UNLIKELY(result_.kind() != holds::value)) throw_and_drop(result_.release().bits);
    return result_.consume();
  }

  template <class Outcome> MOVENEXT_INLINE bool pass_error(Outcome& into) noexcept {
    if constexpr (is_word<T>) {
      const bare_outcome held = result_.release();
      if (MOVENEXT_UNLIKELY(held.kind != holds::value)) return detail::pass_on(held, into);
      result_.adopt({held.bits, holds::value}); // Next to the load in `result`, which then folds.
    } else if (MOVENEXT_UNLIKELY(result_.kind() != holds::value)) {
      return detail::pass_on(result_.release(), into);
    }
    return false;
  }

protected:
  surroundings caller_;
  union {
    outcome<T> result_; // For a word, it is built when the callee has ended.
  };
};

} // namespace detail

template <class Machine, class T = typename decltype(Machine::builder)::result_type>
class fused_awaiter : detail::callee<Machine>, public detail::fused_result<T> {
  using callee = detail::callee<Machine>;

public:
  template <class Make> MOVENEXT_INLINE explicit fused_awaiter(Make make) : callee(make) {}
  MOVENEXT_INLINE ~fused_awaiter() = default;

  // Starts or resumes the callee. If it pauses, so does the caller. The answer is also false if the
  // caller is abandoned, which is no pause.
  template <class Turn> MOVENEXT_INLINE bool is_completed(Turn& caller) noexcept {
    return step<false>(caller);
  }
  // The same with a copy of the callee's body.
  template <class Turn> MOVENEXT_INLINE bool is_completed_inline(Turn& caller) noexcept {
    return step<true>(caller);
  }

  // For backtraces. Null once the callee has ended.
  Machine* running_callee() noexcept { return callee::is_marked() ? nullptr : &callee::get(); }

private:
  template <bool IsInlined, class Turn> MOVENEXT_INLINE bool step(Turn& caller) noexcept {
    caller.undo_return();
    // A word is stored last, away from every rare call, so that it passes from level to level in a
    // register.
    constexpr bool is_word = detail::is_word<T>;
    detail::kept_outcome<T> word;
    detail::outcome<T>& ended = is_word ? word.value : this->result_;
    if (MOVENEXT_UNLIKELY(callee::is_marked())) {
      if (caller.abandons(this->result_)) return false;
      if constexpr (is_word) ended.adopt(this->result_.release());
    } else {
      if constexpr (IsInlined) {
        turn<T> inner(ended);
        inner.take_over(caller);
        callee::get().move_next(inner);
        if (inner.suspending) {
          caller.suspend(inner.awaiter, inner.pause);
          return false;
        }
      } else {
        const detail::wanted_pause wanted = detail::call_move_next(
            callee::get(), this->result_, caller.resume, caller.take_interruption());
        if (wanted.how) {
          caller.suspend(wanted.awaiter, wanted.how);
          return false;
        }
        if constexpr (is_word) ended.adopt(this->result_.release());
      }
      callee::end();
      if (MOVENEXT_UNLIKELY(!this->caller_.restore(!caller.on_stack))) {
        if constexpr (is_word) this->result_.adopt(ended.release());
        callee::mark_ended();
        caller.suspend(&this->caller_, &detail::return_to_context);
        return false;
      }
    }
    if constexpr (is_word) this->result_.adopt(ended.release());
    return true;
  }
};

MOVENEXT_END_TAGGED_UNION

} // namespace movenext
