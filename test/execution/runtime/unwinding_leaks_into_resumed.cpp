// A function that gets a lock from one that is unwinding does not see that exception as its own.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <exception>
#include <unistd.h>
using movenext::task;
struct Transaction { // The usual scope_success guard.
  bool& committed;
  int before = std::uncaught_exceptions();
  ~Transaction() { committed = std::uncaught_exceptions() == before; }
};
[[async]] task<> fails(movenext::async_mutex& m, task<> go) {
  auto guard = await m.lock();
  await go;
  throw 1;
}
[[async]] task<> succeeds(movenext::async_mutex& m, bool& committed) {
  Transaction t{committed};
  auto guard = await m.lock();
}
int main() {
  alarm(120);
  movenext::async_mutex m;
  movenext::task_source<> go;
  bool committed = false;
  task<> a = fails(m, go.get_task()), b = succeeds(m, committed);
  go.set_result(), a.exceptions(), b.get();
  return std::puts(committed ? "ok" : "rolled back"), !committed;
}
