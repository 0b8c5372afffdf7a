// The timers behind `delay`, timeouts and countdowns.
#pragma once

#include <movenext/detail/context_timers.hpp>
