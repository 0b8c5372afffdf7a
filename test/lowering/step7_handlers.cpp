// A function with no await has a machine too. Handlers that await move out of their try.
// RUN: %movenext %s --no-line-directives | grep -v '^ *// [A-Z]*CHECK\|^// RUN' | FileCheck %s
#include "Inputs/client.hpp"

[[async]] task<int> at_once() { return 1; }
// CHECK-LABEL: struct at_once_machine
// CHECK:       void move_next(

bool work();

[[async]] task<> careful(Client &client, const std::string &text) {
  try {
    if (work()) return;
  } catch (const std::exception &error) {
    await client.log(text);
  }
  [[finally]] {
    await client.get(text);
  }
}
// CHECK-LABEL: struct careful_machine {
// CHECK:           if (work()) {
// CHECK-NEXT:        jump0 = 1;
// CHECK-NEXT:        goto finally0;
// CHECK:         } catch (const std::exception{{ ?}}&) {
// CHECK-NEXT:      caught0 = std::current_exception();
// CHECK:         std::rethrow_exception(caught0);
// CHECK-NEXT:    } catch (const std::exception &error) {
// CHECK:           client.log(text)
// CHECK:       } catch (...) {
// CHECK-NEXT:    pending0 = std::current_exception();
// CHECK:       finally0:
// CHECK:         client.get(text)
// CHECK:       std::rethrow_exception(pending0);
// CHECK:       if (jump0 == 1)
