// Comments, macros and statements without an await stay as they were written.
// RUN: %movenext %s --no-line-directives | grep -v '^ *// [A-Z]' | FileCheck %s --strict-whitespace
#include "Inputs/client.hpp"

#define SQUARE(x) ((x) * (x))

int   oddly_spaced  (int) ; /* outside */
// CHECK: {{^}}int   oddly_spaced  (int) ; /* outside */

[[async]] task<int> keeps(Client &client, const std::string &text, int n) {
  // a note of the user's
  for (int i=0; i<3; ++i) n += SQUARE(n);  // trailing
  await client.log(text);
  return n;
}
// CHECK:      // a note of the user's
// CHECK-NEXT: for (int i=0; i<3; ++i) n += SQUARE(n);  // trailing
