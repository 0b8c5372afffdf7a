// How a queue is shared, and whoever it has served is handed on.
#pragma once

#include <movenext/detail/brief_lock.hpp>
#include <movenext/detail/giving_way.hpp>
#include <movenext/detail/hand_off.hpp>
