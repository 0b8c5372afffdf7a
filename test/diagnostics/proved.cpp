// What a check has proved is an error, unless a flag names the check.
// RUN: not %movenext check %s 2>&1 | FileCheck %s -DLEVEL=error
// RUN: not %movenext check -w -Wno-error %s 2>&1 | FileCheck %s -DLEVEL=error
// RUN: %movenext check -Wno-error=task-outlives-local %s 2>&1 | FileCheck %s -DLEVEL=warning
// RUN: %movenext check -Wno-task-outlives-local %s 2>&1 | count 0
#include <movenext/async.hpp>

void start(int total) { movenext::run([&] { ++total; }).forget(); }
// CHECK: :[[@LINE-1]]:39: [[LEVEL]]: {{.*}} [-Wtask-outlives-local]
