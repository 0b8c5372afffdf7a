// The chain of async functions that are waiting for the code that is running.
//
// With MOVENEXT_BACKTRACES defined, the tool gives each machine a `movenext_place()` that says
// where it is, and has `move_next` note on the stack that it is running. Awaits stay as they are.
#pragma once

#include <movenext/detail/task_frame.hpp>
#include <movenext/fused.hpp>

#include <cstdint>
#include <mutex>
#include <vector>

namespace movenext {

struct async_frame {
  const char* function;
  const char* file;
  int line;
};

// What a machine's `movenext_place()` returns.
struct machine_place {
  async_frame frame;
  int last_line; // Of the function.
  // The machine that is fused into this one's current await, if any.
  void* callee = nullptr;
  machine_place (*place_of_callee)(void*) = nullptr;

  template <class Awaiter> machine_place awaiting(int line, Awaiter&) const noexcept {
    return awaiting(line);
  }
  template <class Machine>
  machine_place awaiting(int line, fused_awaiter<Machine>& awaiter) const noexcept {
    return {awaiting(line).frame, last_line, awaiter.running_callee(), &of<Machine>};
  }
  machine_place awaiting(int line) const noexcept {
    return {{frame.function, frame.file, line}, last_line};
  }

  template <class Machine> static machine_place of(void* machine) noexcept {
    return static_cast<Machine*>(machine)->movenext_place();
  }
};

namespace detail {

// Tells which continuations resume a machine, and where in its frame that machine is. There is one
// for each async function that has run, until its library is unloaded.
class MOVENEXT_SHARED frame_kind {
public:
  frame_kind(continuation::function_type resume, std::size_t offset,
             machine_place (*place_of)(void*)) noexcept
      : resume_(resume), offset_(offset), place_(place_of) {
    const std::lock_guard<std::mutex> hold(lock_);
    next_ = std::exchange(first_, this);
  }
  frame_kind(const frame_kind&) = delete;
  frame_kind& operator=(const frame_kind&) = delete;
  ~frame_kind() {
    const std::lock_guard<std::mutex> hold(lock_);
    frame_kind** link = &first_;
    while (*link != this) link = &(*link)->next_;
    *link = next_;
  }

  static const frame_kind* of(continuation paused) noexcept {
    const std::lock_guard<std::mutex> hold(lock_);
    const frame_kind* kind = first_;
    while (kind && kind->resume_ != paused.function()) kind = kind->next_;
    return kind;
  }

  machine_place place(void* frame) const { return place_(static_cast<char*>(frame) + offset_); }

private:
  static inline std::mutex lock_;
  static inline frame_kind* first_ = nullptr;

  continuation::function_type resume_;
  std::size_t offset_;
  machine_place (*place_)(void*);
  frame_kind* next_;
};

// The continuation of whoever awaits a running task, or an empty one.
inline continuation awaiter_of_frame(void* frame) noexcept {
  // Acquire: the awaiter wrote its node, and its machine's state, before this word. Both then rest
  // until the task finishes, unless the waiter is one that may withdraw.
  const std::uintptr_t word =
      static_cast<shared_state_base*>(frame)->word.load(std::memory_order_acquire);
  const std::uintptr_t tag = word & shared_state_base::tag_mask;
  if (word == 0 || (tag != 0 && tag != shared_state_base::owning)) return {};
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return continuation_with_locals::peek(reinterpret_cast<waiter*>(word - tag)->resume);
}

// Adds the functions that await the task of `finishing`, one after the other.
inline void add_awaiters(std::vector<async_frame>& frames, continuation finishing) {
  if (!frame_kind::of(finishing)) return;
  for (;;) {
    finishing = awaiter_of_frame(finishing.argument());
    const frame_kind* kind = frame_kind::of(finishing);
    if (!kind) return;
    const auto innermost = static_cast<std::ptrdiff_t>(frames.size());
    for (machine_place place = kind->place(finishing.argument());;
         place = place.place_of_callee(place.callee)) {
      frames.insert(frames.begin() + innermost, place.frame);
      if (!place.callee) break;
    }
  }
}

} // namespace detail

// Lives for one call of `move_next`.
class MOVENEXT_SHARED running_machine {
public:
  template <class Machine>
  running_machine(Machine& machine, const turn_base& turn) noexcept
      : machine_(&machine), place_(&machine_place::of<Machine>), resume_(turn.resume),
        was_paused_(machine.state != -1), outer_(std::exchange(innermost_, this)) {
    using frame = detail::task_frame<typename decltype(Machine::builder)::result_type, Machine>;
    static detail::frame_kind kind(
        &detail::resume_machine<typename decltype(Machine::builder)::result_type, Machine>,
        frame::offset, place_);
  }
  running_machine(const running_machine&) = delete;
  running_machine& operator=(const running_machine&) = delete;
  ~running_machine() { innermost_ = outer_; }

  static std::vector<async_frame> backtrace(const char* file, int line) {
    std::vector<async_frame> frames;
    for (const running_machine* next = innermost_; next; next = next->outer_) {
      machine_place place = next->place_(next->machine_);
      if (frames.empty() && __builtin_strcmp(file, place.frame.file) == 0 &&
          place.frame.line <= line && line <= place.last_line)
        place.frame.line = line;
      frames.push_back(place.frame);
      if (next->was_called_by_outer()) continue;
      detail::add_awaiters(frames, next->resume_);
      break;
    }
    return frames;
  }

private:
  // Otherwise it was resumed, and what lies further out on the stack has nothing to do with it.
  bool was_called_by_outer() const noexcept {
    return !was_paused_ || (outer_ && outer_->resume_.argument() == resume_.argument());
  }

  static inline thread_local const running_machine* innermost_ = nullptr;

  void* machine_;
  machine_place (*place_)(void*);
  continuation resume_;
  bool was_paused_;
  const running_machine* outer_;
};

// The async function that is running on this thread, then the one that awaits it, and so on. It is
// empty outside async functions, and in a build without MOVENEXT_BACKTRACES.
inline std::vector<async_frame> async_backtrace(const char* file = __builtin_FILE(),
                                                int line = __builtin_LINE()) {
  return running_machine::backtrace(file, line);
}

} // namespace movenext
