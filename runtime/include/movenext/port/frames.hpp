// Where frames and operations get their memory.
#pragma once

#include <movenext/port/target.hpp>

#if defined(MOVENEXT_NO_HEAP)
#include <movenext/port/bare/static_frames.hpp>
#elif defined(MOVENEXT_BARE_METAL)
#include <movenext/port/bare/heap_frames.hpp>
#else
#include <movenext/detail/frame_pool.hpp>
#endif
