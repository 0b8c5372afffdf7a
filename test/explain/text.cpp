// The tables of `movenext explain`, and the function after each pass.
// RUN: %movenext explain %s > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck %s --check-prefix=PASS < %t
// RUN: %movenext explain %s --function caller --no-fusion | FileCheck %s --check-prefix=ONE
#include <movenext/async.hpp>

using movenext::task;

struct Buffer {
  ~Buffer();
  char bytes[100];
};
task<int> opaque(const Buffer& = {});

// CHECK: fields ({{.*}}text.cpp:[[#FIRST:@LINE+1]])
[[async]] task<int> fields(int given) {
  int brief = given + 1;
  long kept = brief;
  await movenext::yield();
  {
    Buffer buffer;
    await movenext::yield();
  }
  int late = (await opaque());
  return late + kept;
}
// CHECK:      state line awaits then alive
// CHECK-NEXT: 0 [[#FIRST+3]] movenext::yield() 1 given, kept, awaiter0{{$}}
// CHECK-NEXT: 1 [[#FIRST+6]] movenext::yield() 2 given, kept, buffer, awaiter1{{$}}
// CHECK-NEXT: 2 [[#FIRST+8]] opaque() end given, kept, temp0, awaiter2{{$}}
// CHECK:      2 no the callee is not an async function of this file or its headers
// CHECK:      offset size name because it type
// CHECK-NEXT: 0 4 state says where to resume int
// CHECK:      4 given comes from the caller int
// CHECK-NEXT: 8 kept is used after an await long
// CHECK-NEXT: [[#SHARED:]] 100 buffer is destroyed after an await Buffer
// CHECK-NEXT: [[#SHARED]] 100 temp0 holds a default argument, and belongs to an expression that awaits
// CHECK:      On the stack
// CHECK:      brief [[#FIRST+1]] is not needed after the next await
// CHECK-NEXT: late [[#FIRST+8]] leaves its scope before any await

// CHECK-LABEL: leaf (
// CHECK:       It has no await
[[async]] task<int> leaf() { return 1; }

struct Base {
  [[async]] virtual task<int> get() { return 2; }
};

// CHECK-LABEL: caller (
// CHECK:       state fused why not
// CHECK-NEXT:  0 yes
// CHECK-NEXT:  1 no get: it is virtual
// CHECK-NEXT:  2 no the operand is not a call of a named function
// ONE-NOT: leaf (
// ONE:     caller (
// ONE:     0 no --no-fusion was given
// ONE-NOT: After fusion
// ONE-NOT: unused (
[[async]] task<int> caller(Base& base, task<int> started) {
  {
    return await leaf() + await base.get();
  }
  [[finally]] {
    await started;
  }
}
// PASS-LABEL: caller (
// PASS:       Before the passes
// PASS:         return await leaf() + await base.get();
// PASS:         {{\[\[}}finally]] {
// PASS:       After handlers
// PASS:         pending0 = std::current_exception();
// PASS:       After spilling
// PASS:         auto awaiter0 = awaiter_for{leaf()};
// PASS-NEXT:    await awaiter0;
// PASS:         end temp0;
// PASS:       After hoisting
// PASS:         field temp0 = awaiter0.get_result(); // belongs to an expression that awaits
// PASS:       After fusion
// PASS:         field awaiter0 = fused_awaiter({{.*}}make_leaf_machine()
// PASS:       After states
// PASS:         switch (state)

// CHECK-LABEL: hold (
// CHECK-DAG:   Fields for <char>:
// CHECK-DAG:   1 value comes from the caller
// CHECK-DAG:   Fields for <double>:
// CHECK-DAG:   8 value comes from the caller
template <class T> [[async]] task<T> hold(T value) {
  await movenext::yield();
  return value;
}
task<char> letter = hold('a');
task<double> number = hold(1.0);

// CHECK-LABEL: unused (
// CHECK:       Fields: no sizes
// CHECK:       values_pack {{.*}} comes from the caller
template <class... T> [[async]] task<int> unused(T... values) { return (await values + ...); }
