// RUN: %verify %s
#include "Inputs/common.hpp"

thread_local int counter;
thread_local std::string buffer;
int& current() { return counter; }

[[async]] task<> bump(int& n) {
  await step();
  ++n;
}

[[async]] task<> kept() {
  int& reference = counter;      // warning: a reference to the thread_local 'counter'
  int* pointer = &counter;       // warning: a pointer to the thread_local 'counter'
  int& returned = current();     // warning: [-Wthread-local-across-await]
  std::string_view view = buffer; // warning: 'buffer'
  int* assigned = nullptr;
  assigned = &counter; // warning: a pointer to
  await step();        // note: the await is here
  use(reference + *pointer + returned + *assigned); // note: 'reference' is used here
  use(view);
  await bump(counter); // warning: pass a copy
  for (char c : buffer) await step(); // warning: 'buffer'
}

[[async]] task<> not_kept() {
  int copy = counter;
  int& before = counter;
  ++before;
  int* refreshed = &counter;
  int* compared = &counter;
  await step();
  refreshed = &counter;
  use(copy + counter + *refreshed + (compared == &counter));
  while (chance()) {
    int& each = counter;
    ++each;
    await step();
  }
}

task<> enclosing() {
  thread_local std::string built(3, 'x');
  thread_local int constant = 1;
  return [] [[async]] () -> task<> {
    use(built);
    await step();
    use(built); // warning: may run on a thread that has not built the thread_local 'built'
    use(constant);
  }();
}
