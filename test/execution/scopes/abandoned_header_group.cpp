// An abandoned function of a header waits for its groups, also in a template or a fused call.
// RUN: rm -rf %t && mkdir -p %t/Inputs && cp %S/Inputs/{events,abandoning}.hpp %t/Inputs
// RUN: %movenext %S/Inputs/groups.hpp -o %t/Inputs/groups.hpp -Werror
// RUN: %movenext %s -o %t/main.cpp -Werror
// RUN: %gxx %sanitize -Wall -Wextra -Wshadow -Werror %t/main.cpp -o %t/gcc && %t/gcc
// RUN: %clangxx %sanitize -O2 -Wall -Wextra -Wshadow -Werror %t/main.cpp -o %t/clang && %t/clang

#include "Inputs/groups.hpp"

[[async]] task<> caller(task<> input) {
  Plain local("local");
  await inlined(local, std::move(input));
}

int main() {
  LOSE_CONTEXT(named, "| stop:local ~local canceled");
  LOSE_CONTEXT(deduced, "| stop:local ~local canceled");
  LOSE_CONTEXT(caller, "| stop:local ~local canceled");
  return mismatches;
}
