// Where frames and operations get their memory.
#pragma once

#include <movenext/detail/frame_pool.hpp>
