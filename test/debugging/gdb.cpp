// gdb stops at the user's lines, steps through them, and sees hoisted locals and awaiting callers.
//
// REQUIRES: gdb
// RUN: %movenext %s -o %t.cpp
// DEFINE: %{debug} = gdb -batch -nx -x %source_dir/utils/gdb/async_bt.py -ex 'break %s:25' \
// DEFINE:   -ex run -ex 'print html' -ex 'print total' -ex async-bt -x %S/Inputs/step.gdb %t
// RUN: %gxx -g %t.cpp -o %t && %{debug} | FileCheck %s --implicit-check-not=.hpp
// RUN: %movenext %s --compact -o %t.cpp && %clangxx -g %t.cpp -o %t && %{debug} | FileCheck %s --implicit-check-not=.hpp

#include <movenext/async.hpp>

using movenext::task;

struct Html {
  ~Html() { length = 0; }
  int length;
};

[[async]] task<int> ready() { return 1; }

[[async]] task<int> title() {
  Html html{6};
  int total = 1;
  await movenext::yield();
  total += html.length;
  await movenext::completed_task();
  total += await ready();
  total *= 2;
  return total;
}
// CHECK: Breakpoint 1, {{.*}} at {{.*}}gdb.cpp:25
// CHECK: $1 = {length = 6}
// CHECK: $2 = 1

struct Site {
  [[async]] virtual task<int> visit() {
    await movenext::yield();
    return await title();
  }
};

movenext::async_local<int> request;

[[async]] task<int> crawl(Site &site) {
  request.set(1);
  task<int> started = site.visit();
  await movenext::completed_task();
  return await started;
}

[[async]] int main() {
  Site site;
  const int size = await crawl(site);
  return size == 16 ? 0 : 1;
}
// CHECK-NEXT: #0 title at {{.*}}gdb.cpp:25
// CHECK-NEXT: #1 visit at {{.*}}gdb.cpp:38
// CHECK-NEXT: #2 crawl at {{.*}}gdb.cpp:48
// CHECK-NEXT: #3 main at {{.*}}gdb.cpp:53

// CHECK: stopped at gdb.cpp:26
// CHECK: stopped at gdb.cpp:27
// CHECK: stopped at gdb.cpp:28
// CHECK: stopped at gdb.cpp:29
