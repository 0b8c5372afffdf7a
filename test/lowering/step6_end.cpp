// Both ends set the state to -2, and then tell the builder.
// RUN: %movenext %s --no-line-directives | grep -v '^ *// [A-Z]*CHECK\|^// RUN' | FileCheck %s
#include "Inputs/client.hpp"

[[async]] task<int> sign(Client &client, const std::string &url) {
  if ((await client.get(url)).empty()) return 0;
  return 1;
}
// CHECK:        return_value(0);
// CHECK-NEXT:   goto done;
// CHECK:        return_value(1);
// CHECK-NEXT: } catch (...) {
// CHECK-NEXT:   state = -2;
// CHECK-NEXT:   builder.set_exception(std::current_exception(),
// CHECK-NEXT:   return;
// CHECK-NEXT: }
// CHECK-NEXT: done:
// CHECK-NEXT: state = -2;
// CHECK-NEXT: builder.set_result(
