// The chain of async functions that are waiting for the code that is running. The tool describes
// the machines of a program that uses it; see gen/description.hpp.
#pragma once

#include <movenext/detail/gathering.hpp>
#include <movenext/gen/description.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

namespace movenext {
namespace detail {

// Ends a chain that goes on, but cannot be followed.
inline constexpr async_frame unknown_frame{"??", "??", 0};

inline const waiter* waiter_in(const waiter_word* place, const chain_walk& walk) noexcept {
  constexpr std::uintptr_t tag_mask = shared_state_base::tag_mask;
  // Acquire: a waiter wrote its node, and its machine's state, before this word.
  std::uintptr_t word = place->load(std::memory_order_acquire);
  if ((word & tag_mask) == shared_state_base::withdrawable) // See `chain_walk::let_finish`.
    word = const_cast<waiter_word*>(place)->fetch_or(0, std::memory_order_acq_rel);
  if (word == 0) return gathering::holder_of(place, walk);
  if (word <= tag_mask || (word & tag_mask) == shared_state_base::finished) return nullptr;
  return reinterpret_cast<const waiter*>(word & ~tag_mask); // NOLINT(performance-no-int-to-ptr)
}

// Adds a paused machine, after the callees that are fused into it.
template <class Frames> void add_paused(Frames& frames, machine_place place) {
  const auto innermost = static_cast<std::ptrdiff_t>(frames.size());
  for (;; place = place.place_of_callee(place.callee)) {
    frames.insert(frames.begin() + innermost, place.frame);
    if (!place.callee) return;
  }
}

// Calls `visit(kind, frame)` for the functions that wait for a task, one after the other, for as
// long as it returns true. Returns false if the chain goes on, but cannot be followed.
template <class Visit>
bool visit_awaiters(const waiter_word* task, const chain_walk& walk, Visit visit) {
  while (task) {
    const waiter* node = waiter_in(task, walk);
    if (!node) return true;
    if (const link* between = link::of(*node)) {
      task = between->onward;
      continue;
    }
    const continuation paused = continuation_with_locals::peek(node->resume);
    const frame_kind* kind = frame_kind::of(paused, walk);
    if (!kind) break;
    if (!visit(*kind, paused.argument())) return true;
    task = kind->awaiters(paused.argument());
  }
  return false;
}

template <class Frames> void add_awaiters(Frames& frames, const waiter_word* task) {
  const auto add = [&](const frame_kind& kind, void* frame) {
    add_paused(frames, kind.place_of(kind.machine(frame)));
    return true;
  };
  if (!visit_awaiters(task, chain_walk(), add)) frames.push_back(unknown_frame);
}

// A running machine knows only its first line, but the caller may lie inside it.
inline async_frame place_of_caller(machine_place place, const char* file, int line) noexcept {
  if (std::strcmp(file, place.frame.file) == 0 && place.frame.line <= line &&
      line <= place.last_line)
    place.frame.line = line;
  return place.frame;
}

} // namespace detail

// The async function that is running on this thread, then the one that awaits it, and so on. A last
// frame named "??" stands for waiters that have no description.
template <class Frames = std::vector<async_frame>>
Frames async_backtrace(const char* file = MOVENEXT_CALLER_FILE, int line = MOVENEXT_CALLER_LINE) {
  Frames frames;
  const unsigned depth = detail::this_thread.depth;
  const detail::activation* next = detail::innermost_activation;
  for (; next && next->depth == depth; next = next->outer) {
    if (next->machine) {
      const machine_place place = next->place_of(next->machine);
      frames.push_back(frames.empty() ? detail::place_of_caller(place, file, line) : place.frame);
    }
    if (next->was_called) continue;
    detail::add_awaiters(frames, next->awaiters);
    return frames;
  }
  if (next || depth > 0) frames.push_back(detail::unknown_frame);
  return frames;
}

} // namespace movenext
