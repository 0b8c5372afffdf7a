#pragma once

#include <movenext/port/interrupts.hpp>

namespace movenext {

// The rest of a paused function. Call it exactly once, on any thread.
class continuation {
public:
  using function_type = void (*)(void*);

  MOVENEXT_INLINE constexpr continuation() noexcept = default;
  MOVENEXT_INLINE constexpr continuation(function_type resume, void* target) noexcept
      : function_(resume), argument_(target) {}

  MOVENEXT_INLINE void operator()() const { MOVENEXT_CALL_CONTINUATION(function_, argument_); }
  MOVENEXT_INLINE explicit operator bool() const noexcept { return function_ != nullptr; }

  MOVENEXT_INLINE function_type function() const noexcept { return function_; }
  MOVENEXT_INLINE void* argument() const noexcept { return argument_; }

private:
  function_type function_ = nullptr;
  void* argument_ = nullptr;
};

} // namespace movenext
