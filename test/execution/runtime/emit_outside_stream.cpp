// Only a stream can emit.
// RUN: not %movenext check %s 2>&1 | FileCheck %s
#include <movenext/async.hpp>

[[async]] movenext::task<> notAStream() { await movenext::emit(1); }
// CHECK: error: 'emit' can only be used in a function that returns a 'movenext::stream<T>'
