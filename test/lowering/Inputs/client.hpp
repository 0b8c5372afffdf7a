#pragma once

#include <movenext/async.hpp>

#include <string>

using movenext::task;

struct Client {
  task<std::string> get(const std::string &url);
  task<> log(const std::string &text);
};
