// The lock of the runtime's core, and a hold on it that may end early.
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

// The standard one checks its use, and so links all that throwing needs.
struct mutex_hold {
  explicit mutex_hold(mutex&) noexcept {}
  static void unlock() noexcept {}
};
#else
using std::mutex;
using mutex_hold = std::unique_lock<mutex>;
#endif

} // namespace movenext::detail
