// How a function that waits is woken.
#pragma once

#include <movenext/detail/simulator.hpp>
#include <movenext/detail/waiter.hpp>
#include <movenext/detail/waiting_thread.hpp>
