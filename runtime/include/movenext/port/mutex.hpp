// The lock of the runtime's core, for `std::lock_guard` and `std::unique_lock`.
#pragma once

#include <mutex>

namespace movenext::detail {
using std::mutex;
}
