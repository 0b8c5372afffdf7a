#pragma once

namespace movenext {

// The rest of a paused function. Call it exactly once, on any thread.
class continuation {
public:
  using function_type = void (*)(void*);

  constexpr continuation() noexcept = default;
  constexpr continuation(function_type resume, void* target) noexcept
      : function_(resume), argument_(target) {}

  void operator()() const { function_(argument_); }
  constexpr explicit operator bool() const noexcept { return function_ != nullptr; }

  constexpr function_type function() const noexcept { return function_; }
  constexpr void* argument() const noexcept { return argument_; }

private:
  function_type function_ = nullptr;
  void* argument_ = nullptr;
};

} // namespace movenext
