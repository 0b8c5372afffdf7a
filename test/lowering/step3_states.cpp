// The state is -1 while running, counts the awaits in source order, and ends as -2.
// RUN: %movenext %s --no-line-directives | grep -v '^ *// [A-Z]*CHECK\|^// RUN' | FileCheck %s
#include "Inputs/client.hpp"

[[async]] task<> three(Client &client, const std::string &text, bool first) {
  if (first) await client.log(text);
  else await client.get(text);
  await client.log(text);
}
// CHECK:      int state = -1;
// CHECK:      if (first)
// CHECK:        state = 0;
// CHECK:        state = -1;
// CHECK:      else
// CHECK:        state = 1;
// CHECK:        state = -1;
// CHECK:      state = 2;
// CHECK:      state = -1;
// CHECK:      state = -2;
