// RUN: %lower_and_run -fno-exceptions -fno-rtti -O2 -Wall -Wextra -Werror | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <string>

[[async]] movenext::task<std::string> name(int n) {
  {
    await movenext::yield();
    return std::string(static_cast<std::size_t>(n), 'x');
  }
  [[finally]] {
    await movenext::yield();
    std::puts("finally");
  }
}

[[async]] movenext::task<int> onStack(int n) {
  await movenext::yield();
  return n;
}

[[async]] int main() { std::puts((await name(await onStack(3))).c_str()); }
// CHECK:      finally
// CHECK-NEXT: xxx
