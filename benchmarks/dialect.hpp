// Each workload is written once. With -DNATIVE it is a tuned C++20 coroutine, and without, an async
// function.
#pragma once

#if defined(NATIVE)
#define TUNED
#include "native_task.hpp"
#define ASYNC
#define AWAIT co_await
#define RETURN co_return
#else
#include "movenext_task.hpp"
#define ASYNC [[async]]
#define AWAIT await
#define RETURN return
#endif

#include "real_size.hpp"
