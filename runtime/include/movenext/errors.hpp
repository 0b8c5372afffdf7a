// The runtime's exception types, and what becomes of an exception that nobody catches.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/errors.hpp>
#else
#include <movenext/port/hosted/errors.hpp>
#endif
