// Compiler errors, sanitizer reports and coverage name the original file and line.
//
// RUN: rm -rf %t && mkdir %t && cd %t && %movenext %s -o lowered.cpp
// RUN: not %gxx -fsyntax-only -Werror=float-conversion lowered.cpp 2>&1 \
// RUN:   | FileCheck %s --check-prefix=ERROR
// RUN: %gxx -g --coverage -fsanitize=address lowered.cpp -o program
// RUN: not ./program overflow 2>&1 | FileCheck %s --check-prefix=ASAN
// RUN: ./program && gcov --stdout program-lowered.gcda | FileCheck %s --check-prefix=COVERAGE

#include <movenext/gen/lowering.hpp>
#include <movenext/syntax.hpp>

// COVERAGE: Source:{{.*}}reports.cpp
[[async]] movenext::task<int> one() { return 1; }

[[async]] movenext::task<int> load(bool overflow) {
  const std::unique_ptr<int> value(new int(0));
  // ERROR: reports.cpp:[[@LINE+1]]:{{[0-9]+}}: error:
  int index = await one() * 1.5;
  if (overflow) {
    // ASAN: #0 {{.*}}reports.cpp:[[@LINE+2]]
    // COVERAGE: {{^ *}}#####: [[@LINE+1]]:
    index = value.get()[index];
  }
  // COVERAGE: {{^ *}}1: [[@LINE+1]]:
  return index - 1;
}

int main(int count, char **) { return load(count > 1).get(); }
