// The atomic variable of the runtime's core.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL) && !defined(MOVENEXT_HAS_SYSTEM)
#include <movenext/port/bare/atomic.hpp>
#else
#include <atomic>

namespace movenext::detail {
using std::atomic;
}
#endif
