// The timers behind `delay`, timeouts and countdowns.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/timers.hpp>
#else
#include <movenext/detail/context_timers.hpp>
#endif
