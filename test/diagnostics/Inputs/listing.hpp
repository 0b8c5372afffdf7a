// What the listings of docs/diagnostics.md take for granted.
#pragma once

#include <movenext/async.hpp>

#include <functional>
#include <mutex>
#include <string>
#include <thread>

using namespace movenext;
using namespace std::chrono_literals;

task<> connect();
task<> save();
task<std::string> download();
void print(const std::string&);
