// Work that is pending when main returns does not run while static objects are destroyed.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <unistd.h>
using movenext::task;
using namespace std::chrono_literals;
std::atomic<bool> destroyed, used_dead;
struct Last {
  ~Last() {
    std::this_thread::sleep_for(300ms);
    std::puts(used_dead ? "pool work used a destroyed static" : "ok"), std::fflush(stdout);
    std::_Exit(used_dead);
  }
} last;
struct Cache { ~Cache() { destroyed = true; } } cache;
[[async]] task<> refresh() {
  await movenext::delay(100ms);
  used_dead = +destroyed;
}
int main() {
  alarm(120);
  refresh().forget();
}
