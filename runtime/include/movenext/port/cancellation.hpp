// What a cancellation_source shares with its tokens.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/cancellation.hpp>
#else
#include <movenext/detail/source_state.hpp>
#endif
