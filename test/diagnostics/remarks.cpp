// RUN: %verify %s -Rmovenext -Rlarge-frame=2000
// RUN: %movenext check %s 2>&1 | count 0
#include "Inputs/common.hpp"

task<int> find(const std::string&);
int compute(int);

[[async]] task<int> tail() { return await number(); } // remark: [-Rtail-await]
[[async]] task<> tail_void() { await step(); }        // remark: could return the task itself
[[async]] task<int> passes(const std::string& key) { return await find(key); } // remark: only awaits
[[async]] task<int> lends(std::string key) { return await find(key); }
[[async]] task<int> lends_temporary() { return await find("key"); }
[[async]] task<long> converts() { return await number(); }
[[async]] task<int> adds() { return await number() + 1; }

task<int> wrapper(int n) {
  return run([n] { return compute(n); }); // remark: [-Rrun-wrapper]
}
[[async]] task<int> async_wrapper(int n) {
  return await run([&] { return compute(n); }); // remark: only sends synchronous work
}
task<int> moves_async_work() { return run(number); }
task<int> picks_scheduler(scheduler& where) {
  return run(where, [] { return compute(1); });
}

[[async]] task<> large() { // remark: takes at least 4100 bytes, above the limit of 2000
  char buffer[4096];       // note: 'buffer' takes 4096 bytes, and is used after an await
  int size = 0;
  await step();
  use({buffer, size_t(size)});
}
[[async]] task<> ends_first() {
  {
    char buffer[4096];
    use(buffer);
  }
  await step();
}
