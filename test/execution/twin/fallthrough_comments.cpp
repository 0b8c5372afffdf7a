// GCC still sees the comment that excuses a fall into the next case.
#include "case.hpp"

[[async]] task<> f() {
  int sum = 0;
  switch (await hop(0)) {
  case 0:
    sum += await hop(1 +
                     2);
    // fall through
  case 1:
    await hop();


    /* falls through */
  default: ++sum;
  }
  say("sum", sum);
}

int main() { drive(f); }
