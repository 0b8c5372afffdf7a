// The await that a variable with `dispose_async` implies is a state like any other.
// RUN: %movenext explain %s | FileCheck %s
// RUN: %movenext explain --json %s | FileCheck %s --check-prefix=JSON
// RUN: %movenext explain --html=%t.html %s && FileCheck %s --check-prefix=JSON <%t.html

#include <movenext/async.hpp>

movenext::task<bool> step();
movenext::stream<int> numbers();

[[async]] movenext::task<> serve() {
  movenext::task_group group;
  while (await step()) {
    auto items = numbers();
    if (await items.next()) break;
  }
}
// CHECK:      state  line  awaits                 then                alive
// CHECK-NEXT:     0    13  step()                 3, 2 (on throw), 1  group,
// CHECK-NEXT:     1    15  items.next()           2                   group, items,
// CHECK-NEXT:     2    14  items.dispose_async()  3, 0                group, items,
// CHECK-NEXT:     3    12  group.dispose_async()  end                 group,
// CHECK-NEXT:     4    12  group, if abandoned                        group,
// CHECK:      2  no  the await is implied by a variable
// CHECK:      After disposals
// CHECK:      {{\[\[}}finally]] {
// CHECK-NEXT:   await movenext::gen::dispose(items, pending0)

// JSON: await items.dispose_async()
// JSON: await group.dispose_async()
