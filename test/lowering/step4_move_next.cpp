// The body is in one try, behind a switch. A try or an initialisation needs a switch of its own.
// RUN: %movenext %s --no-line-directives | grep -v '^ *// [A-Z]*CHECK\|^// RUN' | FileCheck %s
#include "Inputs/client.hpp"

[[async]] task<> regions(Client &client, const std::string &url) {
  std::string html = await client.get(url);
  try {
    await client.log(html);
  } catch (int) {
  }
}
// CHECK:      void move_next(
// CHECK-NEXT:   int resumed_at = state;
// CHECK-NEXT:   try {
// CHECK-NEXT:     switch (state) { case 0: goto resume0; case 1: goto html_alive; }
// CHECK:        html_alive:
// CHECK-NEXT:     scope_guard html_guard(html,
// CHECK-NEXT:     switch (resumed_at) { case 1: goto [[TRY:.*]]; }
// CHECK-NEXT:   [[TRY]]:
// CHECK-NEXT:     try {
// CHECK-NEXT:       switch (resumed_at) { case 1: goto resume1; }
