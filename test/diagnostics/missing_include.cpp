// RUN: %verify %s

[[async]] void lonely() { // error: needs '#include <movenext/async.hpp>'
  return;
}
