// A local class uses static locals that are built at run time.
#include "case.hpp"

#include <vector>

[[async]] task<> visit(int number) {
  say("before");
  static Noisy first("first");
  static std::vector<int> visits{0};
  struct Scope {
    ~Scope() { visits.push_back(number); }
    static const void* address() { return &first; }
    int number;
  } scope{number};
  await hop(0);
  say("visits", visits.size() + (scope.address() == &first));
}

[[async]] task<> f() {
  await visit(1);
  await visit(2);
}

int main() { drive(f); }
