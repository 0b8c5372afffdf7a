// The flags, the allow comment, and the form of the output.
// RUN: %movenext check %s 2>&1 | FileCheck %s --check-prefix=FORM --strict-whitespace
// RUN: %movenext check %s 2> %t.check && %movenext %s -o %t.cpp 2> %t.lower && diff %t.check %t.lower

// DEFINE: %{expect} = FileCheck %s --implicit-check-not=warning: --implicit-check-not=error: --check-prefixes
// RUN: %movenext check -Wno-discarded-task %s 2>&1 | %{expect}=BLOCKS
// RUN: %movenext check %s -- -Wall -Wno-discarded-task 2>&1 | %{expect}=BLOCKS
// RUN: %movenext check -Wno-movenext -Wblocking-call %s 2>&1 | %{expect}=BLOCKS
// RUN: %movenext check -Wblocking-call %s -- -Wno-movenext 2>&1 | %{expect}=BLOCKS
// RUN: not %movenext check -Werror=discarded-task %s 2>&1 | %{expect}=FATAL,BLOCKS
// RUN: not %movenext check -Wno-error=blocking-call -Werror %s 2>&1 | %{expect}=FATAL,BLOCKS
// RUN: %movenext check -w -Werror %s 2>&1 | count 0
// RUN: rm -f %t.none && not %movenext %s -o %t.none -- -Werror && test ! -e %t.none
// RUN: %movenext check -Wno-movenext -Werror -Rtail-await %s 2>&1 | %{expect}=REMARK
// RUN: (%movenext check -Wno-such-name %s 2>&1; echo status $?) | FileCheck %s --check-prefix=USAGE
// RUN: %movenext run %s -- -Wno-movenext -Wblocking-call -Rtail-await

#include <movenext/async.hpp>

movenext::task<> step() { return movenext::completed_task(); }

[[async]] movenext::task<> tail() { await step(); }
// REMARK: :[[@LINE-1]]:37: remark: {{.*}} [-Rtail-await]

[[async]] int main() {
  await tail();
  step();
  // FATAL: :[[@LINE-1]]:3: error: {{.*}} [-Werror,-Wdiscarded-task]
  // FORM:      options.cpp:[[@LINE-2]]:3: warning: this task is not awaited
  // FORM-NEXT: |   step();
  // FORM-NEXT: |   ^~~~~~
  // FORM-NEXT: |   await
  step(); // movenext: allow(discarded-task)
  step(), step().get(); /* movenext: allow(blocking-call, discarded-task) */
  step().get(); // movenext: allow(discarded-task)
  // BLOCKS: :[[@LINE-1]]:10: warning: {{.*}} [-Wblocking-call]
}
// FORM: 2 warnings generated.
// USAGE: '-Wno-such-name' names no check
// USAGE: status 2
