// The atomic variable of the runtime's core.
#pragma once

#include <atomic>

namespace movenext::detail {
using std::atomic;
}
