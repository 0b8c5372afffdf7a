// Small programs, one to a namespace, on the order of temporaries and on forms that compilers mind.
#include "case.hpp"

// Unwinding destroys a later temporary before an aggregate member.
namespace aggregate_member_before_later_temporary {
struct Record { Noisy first; int number; int last; };
[[async]] task<> f() {
  Record r{Noisy("first"), (int)Noisy("temp").name.size(), await hop_throw("x")};
}
void run() { try { drive(f); } catch (...) { say("caught"); } }
} // namespace aggregate_member_before_later_temporary

// And before a by-value argument.
namespace argument_before_later_temporary {
struct Use { Use(Noisy, int) {} };
[[async]] task<> f() {
  Noisy first("first");
  Use{first, ((void)Noisy("temp"), await hop_throw("x"))};
}
void run() { try { drive(f); } catch (...) { say("caught"); } }
} // namespace argument_before_later_temporary

// A temporary in an init-capture lasts to the end of the full expression.
namespace async_init_capture_temporary {
[[async]] task<> f() {
  await [size = Noisy("temp").name.size()] [[async]] () -> task<> { await hop(); say("body", (int)size); }();
}
void run() { drive(f); }
} // namespace async_init_capture_temporary

// So does one whose value is discarded.
namespace init_capture_discarded_temporary {
[[async]] task<> f(int n) {
  await [&n, c = (static_cast<void>(Noisy("temp")), 1)] [[async]] () -> task<> { say("body", n + c); await hop(); }();
}
void run() { drive([] { return f(1); }); }
} // namespace init_capture_discarded_temporary

// A default argument is not built if the await to its left throws.
namespace default_argument_before_result {
void use(int, const Noisy& = Noisy("default")) {}
[[async]] task<> f() {
#ifdef TWIN
  int first = hop_throw("x");
  use(first);
#else
  use(await hop_throw("x"));
#endif
}
void run() { try { drive(f); } catch (...) { say("caught"); } }
} // namespace default_argument_before_result

// A statement expression directly after a keyword.
namespace extension_keyword {
[[async]] task<> f() {
  say("n", __extension__({ await hop(); 1; }));
}
void run() { drive(f); }
} // namespace extension_keyword

// A statement expression as an operand before another await.
namespace statement_expression_operand {
[[async]] task<> f() {
  say("sum", __extension__ ({ Pinned p(1); await hop(); p.id + 1; }) + await hop(2));
}
void run() { drive(f); }
} // namespace statement_expression_operand

// One statement expression inside another.
namespace nested_statement_expression_in_template {
template <class T> [[async]] task<> f() {
  say("n", __extension__ ({ Pinned outer{__extension__ ({ Pinned inner{1}; (void)T{2}; inner.id; })}; await hop(); outer.id; }));
}
void run() { drive(f<Pinned>); }
} // namespace nested_statement_expression_in_template

// A statement expression with a local of its own, in an init-capture.
namespace statement_expression_in_capture {
[[async]] task<> f() {
  auto g = [c = __extension__({ Pinned p(1); await hop(); p.id; })] { return c; };
  say("g", await hop(g()));
}
void run() { drive(f); }
} // namespace statement_expression_in_capture

// A generic async lambda in an async template.
namespace generic_lambda_in_template {
struct Record { Noisy a; int n; };
template <class T> [[async]] task<> f() {
  auto g = [c = await hop(1)] [[async]] (auto n) -> task<> { say("n", await hop(n + c)); };
  await g(1);
}
void run() { drive(f<int>); }
} // namespace generic_lambda_in_template

// A static local whose name an inner field has too.
namespace static_local_shadowed_by_field {
int twice(int n) { return 2 * n; }
[[async]] task<> f() {
  static int v = 6;
  if (auto v = Noisy("inner"); await hop(true)) { await hop(); }
  say("v", await hop(twice(v)));
}
void run() { drive(f); }
} // namespace static_local_shadowed_by_field

// A bit-field that is read before an await is promoted as ever.
namespace bit_field_promotion {
struct Bits { unsigned a : 3; };
[[async]] task<> f() {
  Bits s{1};
  say("negative", (s.a - await hop(5)) < 0);
  say("shift", ((s.a << await hop(1)) - 100) < 0);
  auto& [p] = s;
  say("binding", (p - await hop(9)) < 0);
}
template <class T> [[async]] task<> g(T t) { say("template", (t.a - await hop(5)) < 0); }
void run() { drive([] { return f(); }); drive([] { return g(Bits{1}); }); }
} // namespace bit_field_promotion

// A deduced initializer_list in a template.
namespace auto_init_list_in_template {
template <class T> [[async]] task<> f(T t) {
  auto il = {t, t};
  await hop();
  say("n", *il.begin());
}
void run() { drive([] { return f(1); }); }
} // namespace auto_init_list_in_template

// `operator->` runs before an await in the arguments, however often an instantiation calls it.
namespace dependent_arrow {
struct Object {
  int id;
  int get(int) const { return id; }
};
struct Smart {
  Object *target;
  Object *operator->() const { return target; }
};
template <class Pointer> [[async]] task<> f(Pointer p, Pointer q) { say("id", p->get(await hop((p = q, 0)))); }
void run() {
  Object first{1}, second{2};
  drive([&] { return f(&first, &second); });
  drive([&] { return f(Smart{&first}, Smart{&second}); });
}
} // namespace dependent_arrow

// A macro that names itself is expanded once, the counter steps, and a const value is not copied.
namespace macros_and_const {
#define BOTH(e) ((e) + (e))
int again = 1;
#define again (again + 1)
const Noisy make() { return Noisy("const"); }
void take(Noisy n, int) { say(n.name); }
[[async]] task<> f() {
  say("again", BOTH(again + await hop(0)));
  say("counter", __COUNTER__);
  take(make(), await hop(1));
}
void run() {
  drive(f);
  say("counter", __COUNTER__);
}
} // namespace macros_and_const

// The rest must add no warning: an unused exception parameter,
namespace unused_catch_parameter {
[[async]] task<> f() {
  try { throw 1; } catch (int code) { await hop(); say("handler"); }
}
void run() { drive(f); }
} // namespace unused_catch_parameter

// an unused reference that extends a temporary,
namespace unused_extending_reference {
struct Record { int n; Noisy last; };
[[async]] task<> f() {
  const Noisy& kept = Record{await hop(1), Noisy("b")}.last;
}
void run() { drive(f); }
} // namespace unused_extending_reference

// an assignment in a condition that is kept,
namespace unevaluated_switch_condition {
[[async]] task<> f(int n) {
  switch (Noisy("t"), int((await hop_ref(n) += await hop(1))) % 3) {
  case 2: await hop(); say("two");
  }
}
void run() { drive([] { return f(1); }); }
} // namespace unevaluated_switch_condition

// a variable that only an init-capture uses,
namespace wrapper_unused_capture {
[[async]] task<> f(int n) {
  await hop();
  auto g = [c = Noisy("temp").name.size() + static_cast<unsigned>(n)] { return c; };
  say("g", static_cast<int>(g()));
}
void run() { drive([] { return f(1); }); }
} // namespace wrapper_unused_capture

// and a template that fuses a plain function.
namespace subobject_linkage {
[[async]] task<int> g(int n) { return await hop(n); }
template <class T> [[async]] task<> f(T) { say("g", await g(1)); }
[[async]] task<> top() { await f(1); }
void run() { drive(top); }
} // namespace subobject_linkage

// The names that generated code uses do not come with the runtime's namespace.
namespace short_names {
#if !defined(TWIN)
using namespace movenext;
#endif
} // namespace short_names
int step = 1, slot = 2, cell = 3, found = 4;

int main() {
  using namespace short_names;
  say("names", step + slot + cell + found);
  auto_init_list_in_template::run();
  bit_field_promotion::run();
  statement_expression_in_capture::run();
  dependent_arrow::run();
  macros_and_const::run();
  aggregate_member_before_later_temporary::run();
  argument_before_later_temporary::run();
  async_init_capture_temporary::run();
  init_capture_discarded_temporary::run();
  default_argument_before_result::run();
  extension_keyword::run();
  statement_expression_operand::run();
  nested_statement_expression_in_template::run();
  generic_lambda_in_template::run();
  static_local_shadowed_by_field::run();
  unused_catch_parameter::run();
  unused_extending_reference::run();
  unevaluated_switch_condition::run();
  wrapper_unused_capture::run();
  subobject_linkage::run();
}
