// A header's templates dispose of their variables in the instantiations that have the member.
// RUN: rm -rf %t && mkdir -p %t/Inputs && cp %S/Inputs/events.hpp %t/Inputs
// RUN: %movenext %S/Inputs/templates.hpp -o %t/Inputs/templates.hpp -Werror
// RUN: %movenext %s -o %t/main.cpp -Werror
// RUN: %gxx %sanitize -Wall -Wextra -Wshadow -Werror %t/main.cpp -o %t/gcc && %t/gcc
// RUN: %clangxx -O2 -Wall -Wextra -Wshadow -Werror %t/main.cpp -o %t/clang && %t/clang

// The others get the machine that they would have if there were no such member.
// RUN: %movenext explain --function=holds %S/Inputs/templates.hpp | FileCheck %s
// CHECK:      holds ({{.*}}){{$}}
// CHECK-EMPTY:
// CHECK-NEXT: It has no await
// CHECK:      holds ({{.*}}), for types with dispose_async
// CHECK:      each.dispose_async()
// CHECK:      first.dispose_async()

#include "Inputs/templates.hpp"

template <class T> task<> deduced() {
  return deduces([](auto) { return T("made"); });
}

template <class T> [[async]] task<> list() {
  T first("a"), second("b");
  await lists(first, second);
}

[[async]] task<> refer() {
  Res outer("outer");
  await refers<Res&>(outer);
  await refers<Res>(outer);
}

[[async]] movenext::stream<int> ones() {
  Res producer("producer");
  while (true) await movenext::emit(1);
}
[[async]] task<> pipeline() {
  auto items = doubles(ones());
  note(std::to_string(*await items.next()));
}

template <class T> task<> member() {
  static Owner<T> owner;
  return owner.run();
}

int main() {
  EXPECT(holds<Plain>("a"), "~b ~c ~a");
  EXPECT(holds<Res>("a"), "b() ~b c() ~c a() ~a");
  EXPECT(list<Plain>(), "a'' ~a'' b'' ~b'' ~b' ~a' ~b ~a");
  EXPECT(list<Res>(), "a'' a''() ~a'' b'' b''() ~b'' ~b' ~a' b() ~b a() ~a");
  EXPECT(deduced<Plain>(), "4 ~made certain() ~certain");
  EXPECT(deduced<Res>(), "4 made() ~made certain() ~certain");
  EXPECT(refer(), "outer outer' outer'() ~outer' outer() ~outer");
  EXPECT((takes<Res, Plain, Res>("a", "b", "c", 0)), "c() a() ~a ~b ~c");
  EXPECT(member<int>(), "");
  EXPECT(member<Plain>(), "membergiven ~copy ~given ~member");
  EXPECT(member<Res>(), "membergiven copy() ~copy given() ~given member() ~member");
  EXPECT(pipeline(), "2 producer() ~producer");
  EXPECT(calls_shared(), "~own");
  EXPECT(shared(Res("other")), "other() ~other");
  return mismatches;
}
