// Every place in which a variable with `dispose_async` can be declared.
// RUN: %lower_and_run -Wall -Wextra -Werror
// RUN: %movenext %s -o %t.cpp -- -std=c++20
// RUN: %clangxx -std=c++20 -O2 -iquote %S %t.cpp -o %t && %t

#include "Inputs/events.hpp"

using namespace std::string_literals;

struct Choice : Res {
  using Res::Res;
  operator int() const { return 1; }
};

[[async]] task<> branches() {
  if (Res a("a"); Res b = "no")
    note("then");
  else
    note("else");
  if (!events.empty()) Res c("c");
  switch (Res d("d"); Choice e = "e") {
  case 0:
    return;
  case 1: {
    Res f("f");
    break;
  }
  default:
    Res g("g");
  }
  note("end");
}

[[async]] task<> loops() {
  int round = 0;
  for (Res a("a"); Res b = round < 2 ? "b" : "no"; note("step"), ++round) {
    Res c("c");
    if (round == 0) continue;
  }
  for (Res d("d");;) break;
  while (Res e = "e") {
    if (++round == 3) continue;
    break;
  }
  do Res f("f");
  while (false);
}

[[async]] task<> ranges() {
  const char* const names[] = {"a", "b", "c"};
  for (Res each : names) {
    if (each.name == "a") continue;
    break;
  }
#pragma GCC unroll 2
  for (int round = 0; round < 2; ++round) {
    Res d("d");
    if (round == 0) continue;
    note("end");
  }
}

struct Both {
  int first, second;
  auto dispose_async() {
    return Step{[this] { note("both" + std::to_string(first + second)); }};
  }
};
[[async]] task<> bindings() {
  auto [first, second] = Both{1, 2};
  first += second;
}

[[async]] task<> handlers() try {
  Res a("a");
  try {
    throw Res("b");
  } catch (Res copy) {
    Res c("c");
  }
  try {
    throw Res("d");
  } catch (Res) {
    throw "next"s;
  }
} catch (const std::string&) {
  Res e("e");
}

#define HOLD(name) Res name(#name)
#define SCOPED(body)                                                                               \
  {                                                                                                \
    HOLD(inner);                                                                                   \
    body;                                                                                          \
  }
[[async]] task<> macros() {
  HOLD(outer);
  SCOPED(return)
}

[[async]] task<> statement_expressions() {
  const std::string both = __extension__({
                             Res a("a");
                             a.name;
                           }) +
                           __extension__({
                             Res b("b");
                             await hop();
                             b.name;
                           });
  note(both);
  note(__extension__({
    Res c("c");
    if (!both.empty()) return;
    "never";
  }));
}

[[async]] task<> arrays() {
  Res before("before");
  Res grid[2][2] = {{"a", "bad1"}, {"bad2", "d"}};
}

[[async]] task<> parameters(Res a, Res& reference, const Res b, Res) {
  Res c("c");
  await hop();
  note(reference.name);
}
[[async]] task<> passes() {
  Res& kept = *new Res("kept");
  await parameters("a", kept, "b", "unnamed");
  delete &kept;
}

[[async]] task<> neither() {
  static Res forever("");
  const Res& extended = Res("extended"); // movenext: allow(missed-disposal)
  const Res* pointer = &extended;
  await hop();
  note(pointer->name);
  const auto plain = [] { Res in_lambda("lambda"); }; // movenext: allow(missed-disposal)
  plain();
}

int main() {
  EXPECT(branches(), "else no() ~no a() ~a c() ~c f() ~f e() ~e d() ~d end");
  EXPECT(loops(), "c() ~c step b() ~b c() ~c step b() ~b no() ~no a() ~a d() ~d e() ~e e() ~e "
                  "f() ~f");
  EXPECT(ranges(), "a() ~a b() ~b d() ~d end d() ~d");
  EXPECT(bindings(), "both5");
  EXPECT(handlers(), "c() ~c b'() ~b' ~b d'(next) ~d' ~d a(next) ~a e() ~e");
  EXPECT(macros(), "inner() ~inner outer() ~outer");
  EXPECT(statement_expressions(), "a() ~a b() ~b ab c() ~c");
  EXPECT(arrays(), "d() bad2() bad1(bad2) a(bad1) ~d ~bad2 ~bad1 ~a before(bad1) ~before "
                   "throws:bad1");
  EXPECT(passes(), "kept c() ~c unnamed() b() a() ~unnamed ~b ~a ~kept");
  EXPECT(neither(), "extended ~lambda ~extended");
  return mismatches;
}
