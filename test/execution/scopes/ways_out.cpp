// `dispose_async` is awaited on every way out of a scope, in turn with the other clean-ups.
// RUN: %lower_and_run -Wall -Wextra -Wshadow -Werror
// RUN: %movenext %s -o %t.cpp --no-fusion -- -std=c++17
// RUN: %gxx -O2 -Wall -Wextra -Werror -iquote %S %t.cpp -o %t && %t

#include "Inputs/events.hpp"

using namespace std::string_literals;

[[async]] task<> in_order() {
  Plain a("a");
  Res b("b");
  Plain c("c");
  {
    Res d("d"), e("e");
    await hop();
  }
  [[finally]] { note("finally"); }
  Res f("f");
  Plain g("g");
}

[[async]] task<int> no_other_await(int way) {
  int kept = 5;
  {
    Res a("a");
    if (way == 0) return kept;
    if (way == 1) throw "thrown"s;
  }
  return kept + 1;
}
[[async]] task<> caller(int way) { note(std::to_string(await no_other_await(way))); }

[[async]] task<> jumps() {
  for (int round = 0; round < 4; ++round) {
    Res a("a");
    if (round == 0) continue;
    for (;;) break;
    switch (round) {
    case 1:
      break;
    default:
      goto out;
    }
    note("end");
  }
out:
  bool again = true;
back:
  Res b("b");
  if (std::exchange(again, false)) goto back;
  again = true;
inside:
  if (std::exchange(again, false)) goto inside;
  while (true) {
    Res c("c");
    break;
  }
}

[[async]] task<std::string> replaces(int way) {
  Res a("a");
  Res bad("bad");
  if (way == 0) throw "first"s;
  return "a result that is long enough to be on the heap";
}

[[async]] task<> replaces_jump() {
  for (int round = 0; round < 2; ++round) try {
      Res bad("bad");
      break;
    } catch (const std::string& text) {
      note("caught:" + text);
    }
}

struct Fails : Res {
  Fails() : Res("half") { throw "constructor"s; }
};
[[async]] task<> constructor_throws() {
  Res a("a");
  Fails never;
}

[[async]] task<Res> returned() {
  Res made("made");
  Res other("other");
  return made;
}
[[async]] task<> moved() {
  Res first = await returned();
  note("got");
  Res second = std::move(first);
}

[[async]] movenext::stream<int> produce() {
  Res a("a");
  for (int item = 0;; ++item) await movenext::emit(item);
}
[[async]] task<> leaves_stream() {
  {
    auto items = produce();
    await items.next();
  }
  note("after");
}

[[async]] movenext::stream<int> produce_slowly(const Plain& borrowed) {
  Res a("a");
  await movenext::delay(std::chrono::milliseconds(1));
  note("used:" + borrowed.name);
  await movenext::emit(1);
  note("never");
}
[[async]] task<> leaves_busy_stream() {
  Plain local("local");
  auto items = produce_slowly(local);
  items.next().forget();
}

[[async]] movenext::lazy_task<> lazy() { Res a("a"); }
[[async]] task<> other_kinds() {
  await lazy();
  await [] [[async]] () -> task<> { Res b("b"); }();
}

[[async]] task<> canceled() {
  Res a("a");
  await movenext::from_canceled();
}

[[async]] task<> waits_for(task<> signal) {
  Res a("a");
  await signal;
}
task<> abandons() {
  movenext::task_source<> signal;
  task<> paused;
  {
    movenext::event_loop inner;
    inner.run([&] { paused = waits_for(signal.get_task()); });
  }
  signal.set_result();
  return paused;
}

int main() {
  EXPECT(in_order(), "e() ~e d() ~d finally ~g f() ~f ~c b() ~b ~a");
  EXPECT(caller(0), "a() ~a 5");
  EXPECT(caller(1), "a(thrown) ~a throws:thrown");
  EXPECT(caller(2), "a() ~a 6");
  EXPECT(jumps(), "a() ~a end a() ~a a() ~a b() ~b c() ~c b() ~b");
  EXPECT(replaces(0), "bad(first) ~bad a(bad) ~a throws:bad");
  EXPECT(replaces(1), "bad() ~bad a(bad) ~a throws:bad");
  EXPECT(replaces_jump(), "bad() ~bad caught:bad bad() ~bad caught:bad");
  EXPECT(constructor_throws(), "~half a(constructor) ~a throws:constructor");
  EXPECT(moved(), "other() ~other got made() ~made");
  EXPECT(leaves_stream(), "a() ~a after");
  EXPECT(leaves_busy_stream(), "used:local a() ~a ~local");
  EXPECT(other_kinds(), "a() ~a b() ~b");
  EXPECT(canceled(), "a(canceled) ~a throws:canceled");
  EXPECT(abandons(), "~a throws:canceled");
  return mismatches;
}
