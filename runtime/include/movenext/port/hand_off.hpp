// How a queue is shared, and whoever it has served is handed on.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/hand_off.hpp>
#else
#include <movenext/detail/brief_lock.hpp>
#include <movenext/detail/giving_way.hpp>
#include <movenext/detail/hand_off.hpp>
#endif
