// async_backtrace() lists the awaiting functions, whether they are fused, paused or on the stack.
// RUN: %lower_and_run -Wall -Wextra -Wshadow -Werror | FileCheck %s
// RUN: %gxx -O2 %t.lowered.cpp -o %t && %t | FileCheck %s
// RUN: %clangxx -O2 %t.lowered.cpp -o %t && %t | FileCheck %s
// RUN: %movenext %s --compact -o %t.compact.cpp && %gxx %t.compact.cpp -o %t && %t | FileCheck %s
// RUN: %gxx -O2 -flto %t.lowered.cpp -o %t && %t | FileCheck %s

#include <movenext/async.hpp>

#include <cstdio>
#include <cstring>

using movenext::task;

void show(const char *label, const std::vector<movenext::async_frame> &frames) {
  std::printf("%s:", label);
  for (const movenext::async_frame &frame : frames)
    std::printf(" %s:%d%s", frame.function, frame.line, std::strcmp(frame.file, __FILE__) ? "?" : "");
  std::printf(".\n");
}

void helper() { show("helper", movenext::async_backtrace()); }

[[async]] task<int> leaf() {
  show("before a pause", movenext::async_backtrace());
  await movenext::yield();
  show("after a pause", movenext::async_backtrace());
  helper();
  return 1;
}

struct Site {
  [[async]] virtual task<int> visit() {
    return await leaf();
  }
};

movenext::async_local<int> request;

[[async]] task<int> crawl(Site &site) {
  request.set(1);
  task<int> started = site.visit();
  await movenext::completed_task();
  return await started;
}

[[async]] task<> listen(task<> signal) {
  await signal;
  show("resumed by another", movenext::async_backtrace());
}

[[async]] movenext::stream<int> numbers() {
  show("stream", movenext::async_backtrace());
  await movenext::emit(1);
}

[[async]] int main() {
  Site site;
  await crawl(site);
  // CHECK: before a pause: leaf:25 visit:34 crawl:40 main:59.
  // CHECK-NEXT: after a pause: leaf:27 visit:34 crawl:44 main:59.
  // CHECK-NEXT: helper: leaf:24 visit:34 crawl:44 main:59.

  movenext::task_source<> source;
  task<> listening = listen(source.get_task());
  source.set_result();
  await listening;
  // CHECK-NEXT: resumed by another: listen:49{{( main:67)?}}.

  movenext::stream<int> items = numbers();
  await items.next();
  // CHECK-NEXT: stream: numbers:53 main:57.

  movenext::task_source<> shown;
  std::thread([&] {
    show("plain thread", movenext::async_backtrace());
    shown.set_result();
  }).detach();
  await shown.get_task();
  // CHECK-NEXT: plain thread:.
}
