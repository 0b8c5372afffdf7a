// std: c++20
// Declarations and jumps whose meaning must survive the move into a machine.
#include "case.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <string_view>
#include <vector>

// `decltype` sees a captured variable, not the reference to it.
namespace decltype_of_capture {
[[async]] task<> f() {
  int n = 1;
  std::vector<int> v{1};
  const std::string s = "x";
  auto l = [=] [[async]] () mutable -> task<> {
    decltype(v) c = v;
    decltype(n) m = n;
    await hop();
    c[0]++;
    m++;
    say("v", v[0] + n + m + c[0]);
    decltype(auto) z = n;
    z++;
    say("n", n);
  };
  await l();
}
void run() { drive(f); }
} // namespace decltype_of_capture

// A const integer is a constant if every instantiation makes it one.
namespace constants_in_template {
template <class T, int N> [[async]] task<> g(T t) {
  const int n = N * 2;
  const std::size_t z = sizeof(T) + n;
  const int r = N + (int)t;
  const auto w = sizeof(T);
  const int viaT = T(3);
  await hop();
  std::array<char, z> a{};
  int b[n]{};
  std::array<char, w + viaT> c{};
  await hop();
  say("n", (long)(a.size() + std::size(b) + c.size()) + r);
}
[[async]] task<> f() {
  await g<int, 1>(1);
  await g<int, 1>(2);
  await g<char, 3>(2);
}
void run() { drive(f); }
} // namespace constants_in_template

// Also when it comes from another constant.
namespace constant_from_constexpr {
template <int N> [[async]] task<int> g() {
  constexpr std::array<int, 2> a{N, 2};
  constexpr auto sq = [](int x) { return x * x; };
  int buf[sq(N)]{};
  const int k = a[1];
  await hop();
  static_assert(sizeof(buf) == 4 * N * N);
  std::array<int, k> q{};
  constexpr std::string_view name = "hi";
  if constexpr (N > 1) {
    return await g<N - 1>() + (int)std::size(buf);
  } else
    return (int)q.size() + (int)name.size() + buf[0];
}
[[async]] task<> f() { say("g", await g<3>()); }
void run() { drive(f); }
} // namespace constant_from_constexpr

// `using enum` before an await.
namespace using_enum {
[[async]] task<> f() {
  static constexpr int N = 3;
  enum class Mode { A, B };
  struct Node {
    int v[N];
    Mode m = Mode::B;
    [[async]] task<int> total() const {
      int t = 0;
      for (int x : v) t += await hop(x);
      return t;
    }
    bool operator<(const Node& o) const { return v[0] < o.v[0]; }
  };
  std::vector<Node> ns{{{3, 2, 1}}, {{await hop(1), 1, 1}}};
  std::sort(ns.begin(), ns.end());
  using enum Mode;
  for (auto& n : ns) switch (await hop(n.m)) {
    case A:
      break;
    case B:
      say("t", await n.total());
    }
}
void run() { drive(f); }
} // namespace using_enum

// The same using-declaration in two scopes.
namespace repeated_using {
[[async]] task<> f() {
  int a = 1, b = 2;
  {
    using std::swap;
    swap(a, b);
    await hop();
  }
  {
    using std::swap;
    swap(a, b);
    await hop();
  }
  {
    using std::to_string;
    say(to_string(await hop(a)));
  }
  say(std::to_string(b));
}
void run() { drive(f); }
} // namespace repeated_using

// A jump into a statement whose condition has temporaries.
namespace jump_past_condition {
int length(const Noisy& n, int k) { return (int)n.name.size() + k; }
[[async]] task<> g(int k) {
  if (await hop(k)) goto inside;
  if (length(Noisy("t"), await hop(1))) {
    say("a");
  inside:
    say("b");
  }
  switch (k) {
  case 0:
    if (k == 0 && length(Noisy("u"), await hop(1))) {
      say("c");
      [[fallthrough]];
    case 1:
      say("d");
    }
  }
}
[[async]] task<> f() {
  await g(0);
  await g(1);
}
void run() { drive(f); }
} // namespace jump_past_condition

// Async lambdas outside any function.
namespace lambda_in_member_initialiser {
struct W {
  std::function<task<int>(int)> cb = [this] [[async]] (int k) -> task<int> {
    return base + await hop(k);
  };
  int base = 7;
  static inline auto st = [] [[async]] () -> task<int> { return await hop(1); };
  W() = default;
  explicit W(int z) : cb([z] [[async]] (int k) -> task<int> { return await hop(z * k); }) {}
};
auto glob = [n = 4] [[async]] () mutable -> task<int> {
  await hop();
  return ++n;
};
[[async]] task<> f() {
  W w, x(3);
  say("w", await w.cb(1) + await x.cb(2) + await W::st() + await glob() + await glob());
  task<int> (*fp)() = W::st;
  say("fp", await fp());
}
void run() { drive(f); }
} // namespace lambda_in_member_initialiser

// An inherited member of a field, in braces that give another field its type.
namespace inherited_member_in_braces {
struct B {
  int x = 1;
};
struct D : B {
  Noisy n{"d"};
};
struct P {
  int a, b;
  int sum() const { return a + b; }
};
[[async]] task<> f() {
  D d;
  say("s", await hop(P{d.x, d.x}.sum()));
  auto p = P{d.x, 2};
  await hop();
  say("p", p.sum());
}
void run() { drive(f); }
} // namespace inherited_member_in_braces

// An awaited lambda uses an rvalue reference.
namespace rvalue_reference_in_lambda {
[[async]] task<int> call(std::function<int()> fn) {
  await hop();
  return fn();
}
template <class T> [[async]] task<> g(std::string&& s, T&& t) {
  Noisy&& n = Noisy("n");
  say("c", await call([&] { return (int)(s.size() + n.name.size()) + t; }));
}
[[async]] task<> f() { await g("abc", 1); }
void run() { drive(f); }
} // namespace rvalue_reference_in_lambda

// A closure lives across an await, in a generic lambda in a template.
namespace closure_in_generic_lambda {
template <class T> [[async]] task<> g(T t) {
  auto l = [t] [[async]] (auto a) -> task<> {
    int k = 1;
    auto plain = [&k] { return k; };
    await hop();
    say("p", plain() + a + t);
  };
  await l(1);
}
template <class T> auto h(T t) {
  return [t] [[async]] (auto a) -> task<> {
    int k = 1;
    auto plain = [&k, a] { return k + a; };
    await hop();
    say("p", plain() + a + t);
  };
}
[[async]] task<> f() {
  await g(1);
  await h(1)(2);
}
void run() { drive(f); }
} // namespace closure_in_generic_lambda

// So do constants and statics.
namespace statics_in_generic_lambda {
template <class T> auto h(T t) {
  return [t] [[async]] (auto a) -> task<> {
    constexpr int n = 2;
    static int calls = 0;
    static const char* const names[] = {"a", "b"};
    constexpr std::array<int, 2> arr{1, 2};
    struct L {
      int v;
    };
    L l{1};
    const int least = 3;
    static int runs = (int)t;
    await hop();
    say("max", std::max(least, t) + runs);
    say(names[++calls % n], arr[a % 2] + t + l.v);
    if constexpr (sizeof(a) == 4) {
      auto p = [&] { return a + l.v; };
      await hop();
      say("p", p());
    }
  };
}
[[async]] task<> f() {
  await h(1)(2);
  await h(1)('a');
}
void run() { drive(f); }
} // namespace statics_in_generic_lambda

// A default argument in an init-capture lasts to the end of the full expression.
namespace default_argument_in_capture {
int size_of(const Noisy& noisy = Noisy("default")) { return (int)noisy.name.size(); }
[[async]] task<> g(int field) {
  [&field, size = size_of()] { say("body", field + size); }();
  await hop();
}
void run() { drive([] { return g(1); }); }
} // namespace default_argument_in_capture

int main() {
  decltype_of_capture::run();
  constants_in_template::run();
  constant_from_constexpr::run();
  using_enum::run();
  repeated_using::run();
  jump_past_condition::run();
  lambda_in_member_initialiser::run();
  inherited_member_in_braces::run();
  rvalue_reference_in_lambda::run();
  closure_in_generic_lambda::run();
  statics_in_generic_lambda::run();
  default_argument_in_capture::run();
}
