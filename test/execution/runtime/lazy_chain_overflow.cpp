// Starting a long chain of lazy tasks does not overflow the stack.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <unistd.h>
[[async]] movenext::lazy_task<int> zero() { return await movenext::from_result(0); }
[[async]] movenext::lazy_task<int> next(movenext::lazy_task<int> t) { return 1 + await std::move(t); }
int main() {
  alarm(120);
  auto t = zero();
  for (int i = 0; i < 100000; ++i) t = next(std::move(t));
  if (std::move(t).start().get() != 100000) return 1;
  std::puts("ok");
}
