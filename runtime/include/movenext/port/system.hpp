// What the runtime asks of the system and the C++ ABI, beyond the standard library. Each system's
// folder gives the same names.
#pragma once

#include <movenext/port/posix/system.hpp>
