// How a function that waits is woken.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/waking.hpp>
#else
#include <movenext/detail/simulator.hpp>
#include <movenext/detail/waiter.hpp>
#include <movenext/detail/waiting_thread.hpp>
#endif
