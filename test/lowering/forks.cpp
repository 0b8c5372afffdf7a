// Only what is sure to be a last call is marked as one.
// RUN: %movenext %s --no-line-directives -w -- -std=c++17 | FileCheck %s
#include <movenext/async.hpp>

using movenext::run, movenext::task;

[[async]] task<int> fib(int n) {
  if (n < 2) return n;
  task<int> left = run([n] { return fib(n - 1); });
  const int right = await fib(n - 2);
  return await left + right;
}
// CHECK-LABEL: struct fib_machine {
// CHECK:       run(movenext::gen::job(
// CHECK:       movenext::gen::call_last(*this, [&] { return fib(n - 2); })
// CHECK:       movenext::gen::join(*this, awaiter1);

task<int> plain();
struct Held {
  ~Held();
  int value() const;
};
struct Base {
  [[async]] virtual task<int> overridable();
};

[[async]] task<> unsure(Base &base) {
  await run([] { return plain(); });
  await run([] { return fib(Held().value()); });
  await run([&] { return base.overridable(); });
  await run([] {
    const Held held;
    return fib(1);
  });
  await fib(2);
}
// CHECK-LABEL: struct unsure_machine
// CHECK-NOT:   gen::{{job|join|call_last}}

[[async]] task<> mixed() {
  try {
    await run([] { return fib(1); });
  } catch (...) {
    await fib(2);
  }
  await plain();
}
// CHECK-LABEL: struct mixed_machine {
// CHECK:       movenext::gen::join(*this, awaiter0);
// CHECK-NOT:   gen::{{join|call_last}}
// CHECK:       {plain()}
// CHECK-NEXT:  movenext::gen::join(*this, awaiter2);
