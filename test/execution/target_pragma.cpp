// A function that a pragma gives another instruction set is not inlined into the runtime's code.
// RUN: %lower_and_run -O2 | FileCheck %s
// RUN: not grep 'MOVENEXT_INLINE [v]oid' %t.lowered.cpp
// The words in a comment, as in "#pragma GCC target", change nothing.
// RUN: grep -v '^#pragma' %s > %t.comment.cpp
// RUN: %movenext %t.comment.cpp | grep 'MOVENEXT_INLINE [v]oid'
#include <movenext/async.hpp>

#include <cstdio>

#if defined(__x86_64__) && !defined(__clang__)
#pragma GCC target("sse4.2")
#endif

[[async]] movenext::task<int> next(int value) {
  await movenext::yield();
  return value + 1;
}

[[async]] movenext::task<int> twice(int value) { return await next(await next(value)); }

int main() { std::printf("%d\n", twice(1).get()); } // CHECK: 3
