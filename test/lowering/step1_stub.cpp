// The function becomes a stub with the same signature, which has the builder start the machine.
// RUN: %movenext %s --no-line-directives | grep -v '^ *// [A-Z]*CHECK\|^// RUN' | FileCheck %s
#include "Inputs/client.hpp"

struct Page {
  [[async]] task<int> size(Client &client, std::string url) const {
    return base + (await client.get(url)).length();
  }
  int base;
};
// CHECK:     {{^}}  task<int> size(Client &client, std::string url) const {
// CHECK:       struct [[MACHINE:.*]] {
// CHECK:       return {{.*}}::start(
// CHECK-NEXT:    [&]({{.*}}) { return [[MACHINE]](this, client, std::move(url)); });
// CHECK-NEXT: }
// CHECK-NEXT: int base;
