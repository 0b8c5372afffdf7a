// await finds a free operator co_await that is in scope, as co_await does.
// RUN: %movenext %s -o %t.cpp -- -std=c++20
// RUN: %gxx -std=c++20 %t.cpp -o %t && %t
#include <movenext/coroutine.hpp>
#include <chrono>
#include <cstdio>
#include <unistd.h>
std::suspend_never operator co_await(std::chrono::milliseconds) { return {}; }
[[async]] int main() {
  alarm(120);
  await std::chrono::milliseconds(1);
  std::puts("ok");
}
