// RUN: %verify %s

int later();
[[async]] void lonely() { // error: needs '#include <movenext/async.hpp>'
  await later();
  return;
}
