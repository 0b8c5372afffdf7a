// The runtime may be included before or after Qt's keywords, which are macros.
// RUN: %movenext %s -o %t.cpp -- -std=c++17 -I%runtime_include
// RUN: %gxx %t.cpp -o %t && %t
// RUN: %movenext %s -o %t.cpp -- -std=c++17 -I%runtime_include -DRUNTIME_FIRST
// RUN: %gxx -DRUNTIME_FIRST -fsyntax-only %t.cpp
#ifdef RUNTIME_FIRST
#include <movenext/async.hpp>
#endif

#define emit
#define slots
#define signals public
#define forever for (;;)
#define foreach(variable, container) for (variable : container)

#include <movenext/async.hpp>

struct Counter {
  int seen = 0;
signals:
  void changed(int value) { seen = value; }
public slots:
  [[async]] movenext::task<> refresh() { emit changed(await movenext::run([] { return 7; })); }
};

[[async]] int main() {
  Counter counter;
  await counter.refresh();
  return counter.seen != 7;
}
