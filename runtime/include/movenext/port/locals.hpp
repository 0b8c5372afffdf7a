// How async_local values flow.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/locals.hpp>
#else
#include <movenext/detail/ambient.hpp>
#endif
