// What the runtime asks of the system, beyond the standard library. Each system's
// folder gives the same names.
#pragma once

#include <movenext/port/config.hpp>

#if defined(MOVENEXT_GNU) && !defined(_WIN32)
#include <movenext/port/posix/system.hpp>
#else
#include <movenext/port/standard/system.hpp>
#endif
