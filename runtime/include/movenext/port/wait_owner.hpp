// Where the state of a channel or a semaphore lives, and how its waits refer to it.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/wait_owner.hpp>
#else
#include <movenext/detail/wait_owner.hpp>
#endif
