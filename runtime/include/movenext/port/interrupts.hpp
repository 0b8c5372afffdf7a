// What the core has to know of interrupts, which only bare metal has.
#pragma once

#include <movenext/port/config.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/interrupts.hpp>
#define MOVENEXT_CALL_CONTINUATION ::movenext::detail::call_continuation
#else
#define MOVENEXT_CALL_CONTINUATION(function, argument) function(argument)
namespace movenext::detail {
MOVENEXT_INLINE constexpr bool is_interrupting() noexcept { return false; }

template <class Wait> struct left_for_loop {
  MOVENEXT_INLINE static bool try_leave(Wait&) noexcept { return false; }
  MOVENEXT_INLINE static void complete_now(Wait&) noexcept {}
};
} // namespace movenext::detail
#endif
