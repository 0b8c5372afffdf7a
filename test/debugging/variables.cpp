// `info locals` and `print` show an async function's variables and members as they were written.
//
// REQUIRES: gdb
// RUN: %movenext %s -o %t.cpp
// DEFINE: %{debug} = gdb -batch -nx -x %source_dir/utils/gdb/async_bt.py -x %S/Inputs/variables.gdb %t
// RUN: %gxx -g %t.cpp -o %t && %{debug} 2>&1 | FileCheck %s
// RUN: %clangxx -g %t.cpp -o %t && %{debug} 2>&1 | FileCheck %s

#include <movenext/async.hpp>

struct Part {
  ~Part() { size = 0; }
  int size;
};

void stop(int) {
  const Part plain{7};
}

struct Base {
  int inherited_ = 2;
};

class Counter : Base {
public:
  [[async]] movenext::task<> add(int step) {
    {
      const Part item{1};
      await movenext::yield();
    }
    const Part item{20};
    const Part &alias = Part{30};
    for (const int state : {40}) {
      await movenext::yield();
      const int temp1 = state + step;
      stop(temp1);
      total_ += temp1 + item.size + alias.size;
    }
    const Part later{50};
    await movenext::yield();
  }

private:
  int total_ = 100, size = 3;
};

[[async]] int main() {
  Counter counter;
  await counter.add(5);
}

// CHECK:      in a plain function
// CHECK-NEXT: plain = {size = 7}
// CHECK-NEXT: $1 = 0x7
// CHECK-NEXT: $2 = void
// CHECK:      in an async member
// CHECK-NEXT: temp1 = 45
// CHECK-NEXT: state = 40
// CHECK-NEXT: alias = {size = 30}
// CHECK-NEXT: item = {size = 20}
// CHECK-NEXT: step = 5
// CHECK-NEXT: only some
// CHECK-NEXT: item = {size = 20}
// CHECK-NEXT: $3 = 100
// CHECK-NEXT: $4 = 0x66
// CHECK-NEXT: $5 = 63
// CHECK-NEXT: $6 = "total_"
// CHECK-NEXT: $7 = 3
// CHECK-NEXT: No symbol "missing" in current context.
