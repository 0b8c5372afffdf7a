// std: c++20
// Aggregates that are built member by member, wherever one may stand.
#include "case.hpp"

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <vector>

// Arguments, results and assignments.
namespace passed_on {
struct Self {
  const Self* home = this;
  Self() { say("self"); }
};
struct P {
  Self s;
  int n;
};
struct Named {
  Named(const char*);
  std::string s;
};
Named::Named(const char* t) : s(t) { say(s); }
struct Q {
  Named a;
  int b;
};
[[async]] task<Q> mk() { return {"r", await hop(1)}; }
void byval(Q q) { say(q.a.s, q.b); }
[[async]] task<> f() {
  byval({"v", await hop(2)});
  auto q = await mk();
  q = {"w", await hop(3)};
  std::vector<Q> v;
  v.push_back({"x", await hop(4)});
  v.push_back(Q{"y", await hop(5)});
  auto u = std::make_unique<Q>(Q{"z", await hop(6)});
  byval(*u);
}
void run() { drive(f); }
} // namespace passed_on

// Deduced, unnamed and local types, and the headers of statements.
namespace odd_types {
struct H {
  Noisy n;
  std::function<int()> f;
  int k;
  const char* s;
  double d;
};
template <class F> struct G {
  Noisy n;
  F f;
  int k;
};
template <class F> G(Noisy, F, int) -> G<F>;
[[async]] task<> f() {
  int z = 3;
  H h{Noisy("a"), [&] { return z; }, await hop(1), nullptr, 1};
  G g{Noisy("b"), [z] { return z; }, await hop(2)};
  auto g2 = G{Noisy("c"), [&] { return z; }, await hop(2)};
  struct {
    Noisy a;
    int b;
  } anon{Noisy("anon"), await hop(4)};
  struct L {
    Noisy a;
    int b = 4;
    enum { X, Y } e = Y;
    std::vector<int> v{1, 2};
    std::optional<int> o = std::nullopt;
  } l{Noisy("l"), await hop(1)};
  await hop();
  say("h", h.f() + g.f() + g2.f() + anon.b + l.e + l.v[1]);
  if (H i{Noisy("i"), {}, await hop(1), "", 0}; i.k) say("if", await hop(i.k));
  for (H j{Noisy("j"), {}, await hop(1), "", 0}; j.k; --j.k) await hop();
}
void run() { drive(f); }
} // namespace odd_types

// Branches, handlers and pack expansions.
namespace in_templates {
struct R {
  Noisy n;
  int k;
};
struct S {
  int m = 1;
  template <class T> [[async]] task<> g(T t) const {
    if constexpr (sizeof(T) == 4) {
      R r{Noisy("r"), await hop(t) + m};
      auto q = R{Noisy("q"), await hop(t)};
      say("k", r.k + q.k + [](const R& x) { return x.k; }(R{Noisy("t"), await hop(t)}));
    } else {
      try {
        throw R{Noisy("e"), await hop(1)};
      } catch (R& e) {
        R c{e.n, await hop(2)};
        say(c.n.name);
      }
    }
  }
};
template <class... T> [[async]] task<> p(T... x) {
  R r{Noisy("p"), (await hop(x) + ...)};
  (say("e", R{Noisy("x"), await hop(x)}.k), ...);
  say("r", r.k);
}
[[async]] task<> f() {
  S s;
  await s.g(1);
  await s.g('c');
  await p(1, 2);
}
void run() { drive(f); }
} // namespace in_templates

// Lists of lists.
namespace nested_lists {
struct KV {
  std::string k;
  Noisy v;
};
[[async]] task<> f() {
  std::map<std::string, Noisy> m{{"a", Noisy("a")}, {"b", await hop(Noisy("b"))}};
  std::vector<KV> v = {{"x", Noisy("x")}, {await hop("y"), Noisy("y")}};
  std::vector<std::vector<Noisy>> w{{Noisy("1")}, {Noisy("2"), Noisy(await hop("3"))}};
  std::pair<Noisy, int> p{Noisy("p"), await hop(1)};
  std::vector d{Noisy("d"), Noisy(await hop("e"))};
  auto l = {Noisy("l"), Noisy(await hop("m"))};
  await hop();
  say("end", (long)l.size());
}
void run() { drive(f); }
} // namespace nested_lists

// A jump out of the braces destroys the members so far.
namespace left_by_a_jump {
struct R {
  Noisy n;
  int k;
  Noisy o;
};
[[async]] task<int> g(int k) {
  for (;;) {
    R r{Noisy("a"), ({
          await hop();
          if (k == 1) return 1;
          if (k == 2) break;
          3;
        }),
        Noisy("b")};
    return r.k;
  }
  return 0;
}
[[async]] task<> f() {
  for (int k = 0; k < 3; ++k) say("g", await g(k));
}
void run() { drive(f); }
} // namespace left_by_a_jump

struct Header {
  const char magic[4];
  int length;
};
[[async]] task<> constant_text() {
  const Header header{"HDR", await hop(3)};
  say(header.magic, header.length);
}

int main() {
  drive(constant_text);
  passed_on::run();
  odd_types::run();
  in_templates::run();
  nested_lists::run();
  left_by_a_jump::run();
}
