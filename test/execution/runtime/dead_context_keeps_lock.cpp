// A mutex is not held for ever by a waiter whose event_loop is gone.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <unistd.h>
using movenext::task;
[[async]] task<> user(movenext::async_mutex& m) { auto guard = await m.lock(); }
int main() {
  alarm(120);
  auto& m = *new movenext::async_mutex;
  auto guard = m.try_lock();
  movenext::event_loop().run([&] { user(m).forget(); });
  guard.release();
  const bool is_free = bool(m.try_lock());
  return std::puts(is_free ? "ok" : "held for ever"), !is_free;
}
