// A directly awaited call is fused only where its callee is certain.
// RUN: %movenext %s --no-line-directives | grep -v '^ *// [A-Z]' | FileCheck %s
// RUN: %movenext %s --no-fusion | grep -v '^ *// [A-Z]' | not grep fused_awaiter
#include "Inputs/client.hpp"

[[async]] task<int> certain(task<int> input) { return await input; }
template <class T> [[async]] task<T> special(task<T> input) { return await input; }
template <> task<char> special(task<char> input);
struct Base {
  [[async]] virtual task<int> read(task<int> input) { return await input; }
};
task<int> source();

// CHECK-LABEL: struct caller_machine {
// CHECK:       fused_awaiter<decltype(make_certain_machine(source()))> awaiter0;
// CHECK-NEXT:  awaiter_for<decltype(special(source()))> awaiter1;
// CHECK-NEXT:  awaiter_for<decltype(base.read(source()))> awaiter2;
// CHECK-NEXT:  awaiter_for<decltype(caller(base))> awaiter3;
[[async]] task<> caller(Base &base) {
  await certain(source());
  await special(source());
  await base.read(source());
  await caller(base);
}

// A builder of the user's sees each pause.
struct Job {
  task<> work;
};
template <> struct movenext::builder_traits<Job> {
  struct builder : task_builder<void> {
    template <class Make> static Job start(Make make) { return {task_builder::start(make)}; }
  };
};
// CHECK-LABEL: struct job_machine {
// CHECK:       awaiter_for<decltype(certain(source()))> awaiter0;
[[async]] Job job() { await certain(source()); }

// A function that is defined outside its class offers a companion to the callers below it.
struct Reader {
  task<int> byte(), word();
  template <class T> task<T> value();
};
template <class T> [[async]] task<T> Reader::value() { return await source(); }
[[async]] task<int> Reader::word() { return await byte() + await value<int>(); }
[[async]] task<int> Reader::byte() { return await source(); }
// CHECK-LABEL: struct byte_machine
// CHECK:       offer<[[KEY:0x[0-9a-f]+]], byte_companion>();
// CHECK:       struct word_machine
// CHECK-DAG:   fused_awaiter<decltype(movenext::gen::companion<[[KEY]]>{self}())> awaiter0;
// CHECK-DAG:   awaiter_for<decltype(self->value<int>())> awaiter1;
