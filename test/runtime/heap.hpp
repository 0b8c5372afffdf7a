// Counters and a fault injector in the global `operator new`.
#pragma once

#include <atomic>

namespace testing_support::heap {

inline std::atomic<long> allocations{0}, live_blocks{0};

// Once this many more allocations have succeeded on this thread, the next one throws.
inline thread_local long failure_countdown = -1;

} // namespace testing_support::heap
