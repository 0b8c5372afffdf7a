// {fmt} checks its format strings in a `consteval` constructor.
// REQUIRES: fmt
// RUN: %lower_and_run -std=c++20 -DFMT_HEADER_ONLY | FileCheck %s
#include <fmt/core.h>
#include <movenext/async.hpp>

[[async]] int main() {
  fmt::print("{} of {}\n", await movenext::run([] { return 2; }), 3); // CHECK: 2 of 3
}
