// std: c++20
// An element that is built before a later await in the same braces is never seen to move.
#include "case.hpp"

#include <array>
#include <functional>
#include <vector>

// Holds its own address, and has a trivial move.
struct Self {
  const Self* home = this;
  int id;
  Self(int i = 0) : id(i) { say("self", id); }
  void check() const { say(home == this ? "at home" : "MOVED", id); }
};

// The same, with a constructor that nobody can see run.
struct Quiet {
  int id;
  const int* home;
  explicit Quiet(int i) : id(i), home(&id) {}
  void check() const { say(home == &id ? "at home" : "MOVED", id); }
};

// Reports every copy, and has no move.
struct Copied {
  int id;
  Copied(int i) : id(i) { say("+copied", id); }
  Copied(const Copied& other) : id(other.id + 100) { say("+copy", id); }
  ~Copied() { say("-copied", id); }
};

struct Pair { Self first; int second; };
int check(const Pair& pair, int more = 0) { pair.first.check(); return pair.second + more; }
int length(const Noisy& noisy) { return (int)noisy.name.size(); }

namespace variables {
[[async]] task<> f() {
  Pair direct{Self(1), await hop(2)};
  const Pair copy = {3, await hop(4)};
  auto deduced = Pair{{5}, await hop(6)};
  const Pair& bound = Pair{Self(7), await hop(8)};
  auto&& forwarded = Pair{Self(9), await hop(10)};
  const Pair& braces = {Self(11), await hop(12)};
  Pair designated{.first = Self(13), .second = await hop(14)};
  auto [self, number] = Pair{Self(15), await hop(16)};
  await hop();
  for (const Pair* pair : std::initializer_list<const Pair*>{&direct, &copy, &deduced, &bound, &forwarded, &braces, &designated})
    say("second", check(*pair));
  self.check();
  say("number", number);
  for (int i = 0; i < 2; ++i) {
    Pair last{Self(i), await hop(i)};
    check(last);
  }
}
} // namespace variables

namespace temporaries {
[[async]] task<> f(bool which) {
  say("typed", check(Pair{Self(1), await hop(2)}));
  say("braces", check({Self(3), await hop(4)}));
  say("before another", check(Pair{Self(5), await hop(6)}, await hop(7)));
  say("no await inside", check(Pair{Self(8), length(Noisy("temp"))}, await hop(9)));
  say("in an arm", which ? check({Self(10), await hop(11)}) : 0);
  Pair{Self(12), await hop(13)}.first.check();
}
} // namespace temporaries

namespace arrays {
void check_all(std::initializer_list<Self> list) { for (const Self& self : list) self.check(); }
[[async]] task<> f() {
  Self plain[] = {Self(1), await hop(2), 3};
  Self longer[4]{4, await hop(5)};
  Self grid[2][2] = {{6, await hop(7)}, {8, await hop(9)}};
  std::array<Self, 3> elided{10, await hop(11)};
  std::array<Self, 2> doubled{{12, await hop(13)}};
  std::array deduced{Self(14), Self(await hop(15))};
  std::initializer_list<Self> list = {16, await hop(17)};
  await hop();
  for (auto& self : plain) self.check();
  for (auto& self : longer) self.check();
  for (auto& row : grid) for (auto& self : row) self.check();
  for (auto& self : elided) self.check();
  for (auto& self : doubled) self.check();
  for (auto& self : deduced) self.check();
  check_all(list);
  check_all({18, await hop(19)});
  for (const Self& self : {Self(20), Self(await hop(21))}) self.check();
  std::vector<Copied> direct{22, await hop(23)};
  std::vector<Copied> copy = {24, await hop(25)};
  say("size", (int)std::vector<Copied>{26, await hop(27)}.size());
}
} // namespace arrays

namespace members {
constexpr int usual = 3;
struct Options {
  const Pinned pinned;
  char tag[4];
  std::vector<int> numbers;
  Pair pair;
  int retries = usual * 2;
  std::string name = "none";
  double ratio{0.1};
  Self omitted;
  long zero;
};
[[async]] task<> f() {
  Options options{Pinned(1), "abc", {1, 2, 3}, {Self(2), await hop(3)}};
  Options elided{Pinned(4), "de", {}, 5, await hop(6), 7, std::string(await hop(2u), 'x')};
  await hop();
  for (const Options* one : {&options, &elided}) {
    say(one->tag + one->name, check(one->pair) + one->retries + one->zero + (int)one->numbers.size());
    say("ratio", one->ratio == 0.1);
    one->omitted.check();
  }
}
} // namespace members

namespace unwinding {
struct Inner { Copied first; int second; ~Inner() { say("-inner"); } };
struct Outer { Copied first; Inner inner; int last; ~Outer() { say("-outer"); } };
int step(int number, int failing) { if (number == failing) throw std::runtime_error("x"); return number; }
void use(const Outer&, int failing) { step(3, failing); }
[[async]] task<> variable(int failing) {
  Noisy before("before");
  Outer outer{1, {2, step(await hop(1), failing)}, step(await hop(2), failing) + length(Noisy("temp"))};
  step(await hop(3), failing);
}
[[async]] task<> temporary(int failing) {
  use(Outer{1, Inner{2, step(await hop(1), failing)}, step(await hop(2), failing) + length(Noisy("temp"))}, failing);
  say("end");
}
} // namespace unwinding

namespace templates {
template <class T> struct Box { T value; int number; };
template <class T> [[async]] task<> f() {
  Box<T> box{T(1), await hop(2)};
  auto other = Box<T>{T(3), await hop(4)};
  await hop();
  box.value.check();
  other.value.check();
}
} // namespace templates

// Where the aggregate's place is not known, or a member cannot be built by itself.
namespace built_last {
struct WithReference { Quiet quiet; int& number; };
struct Base { Quiet quiet; };
struct Derived : Base { int number; };
struct Callback {
  std::string name;
  std::function<const Callback*()> get = [this] { return this; };
  explicit Callback(std::string text) : name(std::move(text)) {}
};
void take(Callback callback, int) { say(callback.name, callback.get() == &callback); }
template <class... Numbers> [[async]] task<> expanded(Numbers... numbers) {
  Quiet all[] = {Quiet(await hop(numbers))...};
  for (const Quiet& quiet : all) quiet.check();
}
[[async]] task<> f() {
  int number = 1;
  WithReference with{Quiet(number), ++await hop_ref(number)};
  Derived derived{{Quiet(3)}, await hop(4)};
  auto* made = new WithReference{Quiet(5), await hop_ref(number)};
  with.quiet.check();
  derived.quiet.check();
  made->quiet.check();
  delete made;
  take(Callback("argument"), await hop(6));
  await expanded(7, 8);
}
} // namespace built_last

namespace results {
// The tool cannot tell that this constructor keeps no address.
struct Handle {
  explicit Handle(int key);
  void* data;
};
struct Opened {
  Handle handle;
  int size;
};
[[async]] task<Opened> open(bool named) {
  if (named) return Opened{Handle(1), await hop(2)};
  return {Handle(0), await hop(3)};
}
[[async]] task<> f() {
  for (const bool named : {true, false}) {
    const Opened opened = await open(named);
    say(opened.handle.data ? "open" : "closed", opened.size);
  }
}
int target;
Handle::Handle(int key) : data(key ? &target : nullptr) {
  say("opening");
  [](auto*) {}(&data);
}
} // namespace results

int main() {
  drive(results::f);
  drive(variables::f);
  for (bool which : {true, false}) drive([&] { return temporaries::f(which); });
  drive(arrays::f);
  drive(members::f);
  for (int failing = 0; failing < 4; ++failing)
    for (auto* f : {unwinding::variable, unwinding::temporary})
      try { drive([&] { return f(failing); }); } catch (const std::runtime_error&) { say("caught"); }
  drive(templates::f<Self>);
  drive(templates::f<Quiet>);
  drive(built_last::f);
}
