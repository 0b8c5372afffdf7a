// Starting a machine on the stack, where the optimiser can keep it in registers. It takes a frame
// only when it, or a callee fused into it, first pauses.
#pragma once

#include <movenext/port/copying.hpp>
#include <movenext/port/frames.hpp>

#include <cstddef>
#include <type_traits>

namespace movenext {

namespace detail {
// Inside a machine, this name hides the user's.
template <int Awaits> struct movenext_stack_policy {};
} // namespace detail

// A machine derives from this to start so. Its bytes must be able to move while it pauses, because
// nothing knows their address, and it must have nothing to destroy once it has ended.
template <int Awaits> using starts_on_the_stack = detail::movenext_stack_policy<Awaits>;

namespace detail {

// The number in a machine's base, or -1 if it has no such base.
template <int Awaits> constexpr int count_awaits(const starts_on_the_stack<Awaits>*) noexcept {
  return Awaits;
}
constexpr int count_awaits(const void*) noexcept { return -1; }
template <class Machine>
inline constexpr int awaits_of = detail::count_awaits(static_cast<const Machine*>(nullptr));

// On bare metal none does, since that takes a second copy of the code.
template <class Machine, class = void>
inline constexpr bool starts_on_stack = !is_bare_metal<> && awaits_of<Machine> >= 0;
// One that holds the machine of a header's function leaves the last word to that.
template <class Machine>
inline constexpr bool starts_on_stack<Machine, std::void_t<typename Machine::movenext_start>> =
    !is_bare_metal<> && Machine::movenext_start::value;

// Every other copy of such a machine's companion may be optimised away whole.
template <class Make> MOVENEXT_KEPT_FOR_GDB void build_at(void* address, Make& make) {
  ::new (place{address}) decltype(make())(make());
}

// Inlining makes all but `frame` constant.
struct stack_start {
  void* machine;
  std::size_t offset, size, alignment;
  void* frame;

  // Takes the frame, and returns where the awaiter will be in it. A failure is thrown at the await.
  template <class Awaiter> MOVENEXT_INLINE void* reserve(Awaiter& awaiter) {
    rollback end([&]() MOVENEXT_INLINE_LAMBDA { awaiter.~Awaiter(); });
    frame = frame_pool::allocate(size, alignment);
    end.dismiss();
    return static_cast<char*>(frame) + offset +
           (reinterpret_cast<char*>(&awaiter) - static_cast<char*>(machine));
  }
};

} // namespace detail
} // namespace movenext
