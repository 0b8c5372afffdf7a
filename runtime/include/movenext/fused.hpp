// A directly awaited call whose machine lives inside its caller's: no task, no allocation and no
// atomic operation. Only the outermost machine has a continuation. Resuming it walks down to the
// innermost one, which is cheap because every step is a direct call.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/builder.hpp>
#include <movenext/detail/task_frame.hpp>

#include <cstddef>
#include <new>

namespace movenext {
namespace detail {

// Larger callees go to the frame pool, so that a rarely taken call cannot bloat every frame.
inline constexpr std::size_t max_embedded_size = 1024;

template <class Machine, bool Embedded = sizeof(Machine) <= max_embedded_size> struct callee {
  template <class Make> MOVENEXT_INLINE explicit callee(Make& make) : machine(make()) {}
  callee(const callee&) = delete;
  callee& operator=(const callee&) = delete;
  ~callee() {} // NOLINT(modernize-use-equals-default): `end` destroys the machine.

  Machine& get() noexcept { return machine; }
  MOVENEXT_INLINE void end() noexcept { machine.~Machine(); }

  union {
    Machine machine;
  };
};

template <class Machine> struct callee<Machine, false> {
  using frame_type = task_frame<void, Machine>;

  template <class Make> explicit callee(Make& make) : frame(frame_type::create(make)) {}

  Machine& get() noexcept { return frame_type::machine(frame); }
  void end() noexcept {
    get().~Machine();
    frame_pool::deallocate(frame, frame_type::size, frame_type::alignment);
  }

  void* frame;
};

} // namespace detail

template <class Machine> class fused_awaiter {
public:
  using result_type = typename decltype(Machine::builder)::result_type;

  template <class Make> MOVENEXT_INLINE explicit fused_awaiter(Make make) : callee_(make) {}

  // Starts or resumes the callee. If it pauses, so has the caller, whose machine must not be
  // touched.
  MOVENEXT_INLINE bool is_completed(turn_base& caller) noexcept {
    if (MOVENEXT_UNLIKELY(result_.kind() != detail::holds::nothing)) return true;
    turn<result_type> inner{{caller.resume}, result_};
    callee_.get().move_next(inner);
    if (inner.suspending) {
      caller.suspending = true;
      caller.again = inner.again;
      return false;
    }
    callee_.end();
    detail::install(locals_);
    if (!detail::is_elsewhere(context_)) return true;
    caller = return_to(*context_, caller.resume);
    return false;
  }

  MOVENEXT_INLINE result_type get_result(detail::at_end_of_expression<fused_awaiter>&& end = {}) {
    end.object = this;
    return result();
  }
  MOVENEXT_INLINE result_type result() { return result_.take(); }

  template <class Outcome> MOVENEXT_INLINE bool pass_error(Outcome& into) noexcept {
    if (MOVENEXT_LIKELY(result_.kind() == detail::holds::value)) return false;
    into.set_error(result_.observe_error());
    this->~fused_awaiter();
    return true;
  }

private:
  MOVENEXT_COLD static turn_base return_to(scheduler& context, continuation resume) noexcept {
    turn_base turn{resume};
    detail::suspend(turn, [&](continuation next) { context.post(next); });
    return turn;
  }

  detail::callee<Machine> callee_;
  scheduler* context_ = detail::this_thread.context;
  detail::ambient* locals_ = detail::retain(detail::this_thread.locals);
  detail::outcome<result_type> result_;
};

} // namespace movenext
