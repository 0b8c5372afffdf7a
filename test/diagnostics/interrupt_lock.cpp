// RUN: %verify %s -DMOVENEXT_NO_HEAP
#include <movenext/async.hpp>

[[async]] movenext::task<> masked() {
  const movenext::interrupt_lock lock; // note: 'lock' is declared here
  await movenext::yield();             // error: 'lock' masks interrupts across this await
}

[[async]] movenext::task<> unmasked() {
  { const movenext::interrupt_lock lock; }
  await movenext::yield();
}
