// One failed allocation on a thread of the runtime, around the first delay, does not end the program.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <thread>
#include <unistd.h>
using movenext::task;
using namespace std::chrono_literals;
std::atomic<bool> failing;
const auto main_thread = std::this_thread::get_id();
void* operator new(std::size_t size) {
  if (std::this_thread::get_id() != main_thread && failing.exchange(false)) throw std::bad_alloc();
  return std::malloc(size);
}
void operator delete(void* p) noexcept { std::free(p); }
void operator delete(void* p, std::size_t) noexcept { std::free(p); }
[[async]] task<> f() { await movenext::delay(10ms); }
int main() {
  alarm(120);
  failing = true;
  try { f().get(); } catch (const std::bad_alloc&) {}
  std::puts("ok");
}
