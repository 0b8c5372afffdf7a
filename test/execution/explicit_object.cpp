// Recursive async lambdas with an explicit object parameter, which GCC 12 does not have.
// RUN: %movenext %s -o %t.cpp -- -std=c++23 -I%runtime_include
// RUN: %clangxx -std=c++23 %sanitize -Wall -Wextra -Werror %t.cpp -o %t
// RUN: %t | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <string>

using movenext::task;

const char* kind(std::string&) { return "mutable"; }
const char* kind(const std::string&) { return "const"; }

[[async]] int main() {
  int leaf = 2, calls = 0;
  auto by_value = [leaf] [[async]] (this auto self, int n) -> task<int> {
    await movenext::yield();
    return n < 2 ? leaf : await self(n - 1) + await self(n - 2);
  };
  // CHECK: 16
  std::printf("%d\n", await by_value(5));

  auto by_reference = [=, &calls] [[async]] (this const auto& self, int n) -> task<int> {
    await movenext::yield();
    ++calls;
    return n == 0 ? leaf : 1 + await self(n - 1);
  };
  const int result = await by_reference(3);
  // CHECK-NEXT: 5 4
  std::printf("%d %d\n", result, calls);

  auto either = [text = std::string("x")] [[async]] (this auto&&) -> task<const char*> {
    await movenext::yield();
    return kind(text);
  };
  // CHECK-NEXT: mutable const
  std::printf("%s %s\n", await either(), await std::as_const(either)());
}
