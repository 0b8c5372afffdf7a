// Only a stream can emit.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: not %gxx -fsyntax-only %t.cpp 2>&1 | FileCheck %s
#include <movenext/async.hpp>

[[async]] movenext::task<> notAStream() { await movenext::emit(1); }
// CHECK: 'emit' needs a function that returns a stream
