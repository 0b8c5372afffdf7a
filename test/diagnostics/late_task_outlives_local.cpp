// A task that with_timeout gives up on, and that is only lent a local, is reported.
// RUN: %verify %s -Werror
#include <movenext/async.hpp>
#include <cstdio>
using movenext::task;
using namespace std::chrono_literals;
bool alive, used_dead;
struct Local {
  Local() { alive = true; }
  ~Local() { alive = false; }
};
[[async]] task<> work(Local&) {
  await movenext::delay(50ms);
  used_dead = !alive;
}
[[async]] task<> f() {
  Local local;
  await movenext::with_timeout(work(local), 1ms); // error: 'work' can go on holding 'local'
}
int main() {
  movenext::event_loop loop;
  try { loop.run(f); } catch (...) {}
  loop.run([] { return movenext::delay(200ms); });
  return std::puts(used_dead ? "the task used a destroyed local" : "ok"), used_dead;
}
