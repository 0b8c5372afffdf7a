#pragma once

#include <cstdint>

namespace movenext {

// The rest of a paused function. Call it exactly once, on any thread.
class continuation {
public:
  using function_type = void (*)(void*);

  constexpr continuation() noexcept = default;
  continuation(function_type resume, void* target) noexcept
      : words_{reinterpret_cast<std::uintptr_t>(resume), reinterpret_cast<std::uintptr_t>(target)} {
  }

  void operator()() const { function()(argument()); }
  explicit operator bool() const noexcept { return words_[0] != 0; }

  // NOLINTBEGIN(performance-no-int-to-ptr)
  function_type function() const noexcept {
    return reinterpret_cast<function_type>(static_cast<std::uintptr_t>(words_[0]));
  }
  void* argument() const noexcept {
    return reinterpret_cast<void*>(static_cast<std::uintptr_t>(words_[1]));
  }
  // NOLINTEND(performance-no-int-to-ptr)

private:
  // One vector, and not two pointers: compilers write those one by one and copy them together, and
  // such a load has to wait until both stores have left the processor's buffer.
  using word_pair __attribute__((vector_size(16), aligned(alignof(void*)))) = std::uint64_t;
  word_pair words_{};
};

} // namespace movenext
