// A delay that is dropped before it is due holds no memory.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx -O2 %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <fstream>
#include <unistd.h>
using movenext::task;
using namespace std::chrono_literals;
long megabytes() {
  long size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident / 256;
}
[[async]] int main() {
  alarm(120);
  const long before = megabytes();
  for (int i = 0; i < 1000000; ++i) {
    task<> reply = movenext::completed_task(), patience = movenext::delay(1h);
    await movenext::when_any(reply, patience);
  }
  if (const long grown = megabytes() - before; grown > 20) return std::printf("grew %ld MB\n", grown), 1;
  std::puts("ok");
}
