// The lock of the runtime's core, for `std::lock_guard` and `std::unique_lock`.
#pragma once

#include <movenext/port/target.hpp>

#include <mutex>

namespace movenext::detail {

#if defined(MOVENEXT_BARE_METAL)
// It guards only what no interrupt touches. For the rest there is `brief_lock`.
struct mutex {
  static void lock() noexcept {}
  static void unlock() noexcept {}
};
#else
using std::mutex;
#endif

} // namespace movenext::detail
