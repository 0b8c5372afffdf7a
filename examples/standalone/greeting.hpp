#pragma once

#include <movenext/async.hpp>

#include <chrono>
#include <string>

[[async]] inline movenext::task<std::string> greeting(std::string name) {
  await movenext::delay(std::chrono::milliseconds(10));
  return "Hello, " + name + "!";
}
