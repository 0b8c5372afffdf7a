// A caller gets its context and its async_local values back, whatever its callee did.
// RUN: %lower_and_run | FileCheck %s
// RUN: %movenext %s --no-fusion -o %t.unfused.cpp -- -std=c++17
// RUN: %clangxx -fsanitize=thread %t.unfused.cpp -o %t.unfused && %t.unfused | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <string>

using movenext::task;

movenext::async_local<std::string> name;

void report(const char *where) {
  std::printf("%s: %s, %s\n", where, movenext::scheduler::current() ? "loop" : "pool",
              name.get().c_str());
}

[[async]] task<> wander() {
  report("callee");
  name.set("changed");
  await movenext::switch_to(movenext::default_pool());
  report("switched");
  await movenext::delay(std::chrono::milliseconds(1));
  report("delayed");
}

[[async]] movenext::lazy_task<int> later() {
  report("lazy");
  name.set("lazy's own");
  await movenext::yield();
  return 1;
}

[[async]] int main() {
  name.set("main");
  await wander();
  report("caller");
  // CHECK: callee: loop, main
  // CHECK-NEXT: switched: pool, changed
  // CHECK-NEXT: delayed: pool, changed
  // CHECK-NEXT: caller: loop, main

  await movenext::run([] [[async]] () -> task<> {
    await movenext::yield();
    report("run");
    movenext::thread_pool own(2);
    await movenext::switch_to(own);
    report("own pool");
  });
  // CHECK-NEXT: run: pool, main
  // CHECK-NEXT: own pool: pool, main

  movenext::lazy_task<int> cold = later();
  name.set("starter");
  const int result = await cold + await cold;
  report("after");
  // CHECK-NEXT: lazy: loop, starter
  // CHECK-NEXT: after: loop, starter
  return result - 2;
}
