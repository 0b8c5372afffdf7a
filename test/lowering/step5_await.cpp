// An await gets the awaiter, pauses unless that is complete, and then takes the result.
// RUN: %movenext %s --no-line-directives | grep -v '^ *// [A-Z]*CHECK\|^// RUN' | FileCheck %s
#include "Inputs/client.hpp"

void use(std::string text);

[[async]] task<> one(Client &client, const std::string &url) { use(await client.get(url)); }
// CHECK:      ::new ({{.*}}awaiter0{{.*}}client.get(url)
// CHECK-NEXT: if (!awaiter0.is_completed()) {
// CHECK-NEXT:   state = 0;
// CHECK-NEXT:   builder.await_on_completed(awaiter0, *this,
// CHECK-NEXT:   return;
// CHECK-NEXT: resume0:
// CHECK-NEXT:   state = -1;
// CHECK-NEXT:   if (turn.abandons(awaiter0)) return;
// CHECK-NEXT: }
// CHECK:      use(awaiter0.get_result());
