// The whole runtime, except the Asio and coroutine adapters.
#pragma once

#include <movenext/async_mutex.hpp>
#include <movenext/async_owner.hpp>
#include <movenext/async_semaphore.hpp>
#include <movenext/cancellation_source.hpp>
#include <movenext/cancellation_token.hpp>
#include <movenext/channel.hpp>
#include <movenext/delay.hpp>
#include <movenext/event_loop.hpp>
#include <movenext/for_each_async.hpp>
#include <movenext/from_callback.hpp>
#include <movenext/gen/lowering.hpp>
#include <movenext/gen/main_builder.hpp>
#include <movenext/lazy_task.hpp>
#include <movenext/ready.hpp>
#include <movenext/scheduler.hpp>
#include <movenext/shared_task.hpp>
#include <movenext/stream.hpp>
#include <movenext/stream_builder.hpp>
#include <movenext/syntax.hpp>
#include <movenext/task.hpp>
#include <movenext/task_group.hpp>
#include <movenext/task_result.hpp>
#include <movenext/task_source.hpp>
#include <movenext/then.hpp>
#include <movenext/when_all.hpp>
#include <movenext/when_any.hpp>
#include <movenext/when_each.hpp>
#include <movenext/with_timeout.hpp>
#include <movenext/yield.hpp>

#if defined(MOVENEXT_BARE_METAL)
#include <movenext/board.hpp>
#include <movenext/port/bare/missing.hpp>
#else
#include <movenext/async_local.hpp>
#include <movenext/backtrace.hpp>
#include <movenext/run.hpp>
#include <movenext/thread_pool.hpp>
#include <movenext/timer_scheduler.hpp>

#define MOVENEXT_HAS_SHARED_FUNCTIONS // The tool looks for this.
#if defined(MOVENEXT_COMPILED_ELSEWHERE)
#include <movenext/precompiled.hpp>
#endif
#endif
