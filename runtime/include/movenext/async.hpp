// The whole runtime, except the Asio and coroutine adapters.
#pragma once

#include <movenext/async_local.hpp>
#include <movenext/cancellation_source.hpp>
#include <movenext/cancellation_token.hpp>
#include <movenext/delay.hpp>
#include <movenext/event_loop.hpp>
#include <movenext/lowering.hpp>
#include <movenext/main_builder.hpp>
#include <movenext/ready.hpp>
#include <movenext/run.hpp>
#include <movenext/scheduler.hpp>
#include <movenext/syntax.hpp>
#include <movenext/task.hpp>
#include <movenext/task_source.hpp>
#include <movenext/thread_pool.hpp>
#include <movenext/yield.hpp>
