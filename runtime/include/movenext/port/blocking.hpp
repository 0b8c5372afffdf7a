// How a caller that cannot pause waits for a task.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/blocking.hpp>
#else
#include <movenext/detail/blocking.hpp>
#endif
