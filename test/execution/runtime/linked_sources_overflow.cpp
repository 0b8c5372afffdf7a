// Cancelling reaches the end of a long chain of linked sources without overflowing the stack.
// RUN: %gxx %s -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <vector>
#include <unistd.h>
int main() {
  alarm(120);
  std::vector<movenext::cancellation_source> chain(1);
  for (int i = 0; i < 100000; ++i) chain.push_back(movenext::cancellation_source::linked(chain.back().token()));
  chain[0].cancel();
  if (!chain.back().is_cancellation_requested()) return 1;
  std::puts("ok");
}
