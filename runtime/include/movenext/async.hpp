// The whole runtime, except the Asio and coroutine adapters.
#pragma once

#include <movenext/lowering.hpp>
#include <movenext/scheduler.hpp>
#include <movenext/syntax.hpp>
#include <movenext/task.hpp>
