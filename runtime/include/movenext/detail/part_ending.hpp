#pragma once

#include <movenext/port/waking.hpp>

#include <cstddef>
#include <cstdint>

namespace movenext::detail {

inline namespace process_wide {
MOVENEXT_PER_THREAD(const void*, ending_part, nullptr);
}

// The scope of a destructor that wakes functions. Its object is likely to be a part of theirs,
// which is then half destroyed. So those that have a context wait there for their turn, and the
// others can ask whether it is.
class part_ending {
public:
  explicit part_ending(const void* part) noexcept
      : part_(ending_part, part),
        hand_off_(this_thread.hand_off, this_thread.hand_off ? this_thread.hand_off : &resume) {}

  static bool is_within(const void* object, std::size_t size) noexcept {
    return reinterpret_cast<std::uintptr_t>(ending_part) -
               reinterpret_cast<std::uintptr_t>(object) <
           size;
  }

private:
  static void resume(continuation work) noexcept {
    const scoped_value<void (*)(continuation)> here(this_thread.hand_off, nullptr);
    wake_now({work, context_id::none});
  }

  scoped_value<const void*> part_;
  scoped_value<void (*)(continuation)> hand_off_;
};

} // namespace movenext::detail
