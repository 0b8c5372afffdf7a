// std: c++20
// Packs as generic code uses them: forwarded, listed, and named by lambdas.
#include "case.hpp"

#include <any>
#include <functional>
#include <memory>
#include <tuple>
#include <vector>

// A lambda in a pattern captures one element.
namespace lambda_for_each_element {
[[async]] task<int> call(std::function<int()> fn) {
  await hop();
  return fn();
}
template <class... T> [[async]] task<> g(T... x) {
  (say("n", await call([x] { return x; })), ...);
}
[[async]] task<> f() { await g(1, 2); }
void run() { drive(f); }
} // namespace lambda_for_each_element

// So does an async one.
namespace async_lambda_for_each_element {
template <class... T> [[async]] task<> g(T... x) {
  (
      await [] [[async]] (int k) -> task<> {
        await hop();
        say("k", k);
      }(x),
      ...);
  (
      await [&] [[async]] () -> task<> {
        await hop();
        say("x", x);
      }(),
      ...);
}
[[async]] task<> f() { await g(1, 2); }
void run() { drive(f); }
} // namespace async_lambda_for_each_element

// It may name an element of any kind of pack, in any function.
namespace types_and_constants_of_elements {
[[async]] task<int> call(std::function<int()> fn) {
  await hop();
  return fn();
}
int kind(int&) { return 1; }
int kind(int&&) { return 2; }
int sum(int a, int b) { return a * 100 + b; }
template <class... T> [[async]] task<> g(T&&... x) {
  int base = 10;
  say("s", sum(await call([&] {
        return base + kind(std::forward<T>(x)) + kind(std::forward<decltype(x)>(x));
      })...));
  auto fs = std::tuple{[x, base] { return x + base; }...};
  await hop();
  say("t", std::get<1>(fs)());
}
template <std::size_t... I> [[async]] task<> h(std::index_sequence<I...>, std::tuple<int, int> t) {
  (say("i", await call([&] { return std::get<I>(t); })), ...);
}
template <class... T> void plain(T... x) {
  (drive([x] [[async]] () -> task<> {
     T y = await hop(x);
     say("y", y);
   }),
   ...);
  (drive([&] [[async]] () -> task<> {
     await hop();
     say("x", x + (T)sizeof(T));
   }),
   ...);
}
struct S {
  int m = 5;
  template <class... T> [[async]] task<> k(T... x) {
    (await [this, x] [[async]] () -> task<> { say("m", m + await hop(x)); }(), ...);
  }
};
[[async]] task<> f() {
  int a = 1;
  await g(a, 2);
  await h(std::make_index_sequence<2>{}, {3, 4});
  S s;
  await s.k(1, 2);
}
void run() {
  drive(f);
  plain(1, 2L);
}
} // namespace types_and_constants_of_elements

// Each forwarded argument has its own conversion, or none.
namespace conversions_that_differ {
template <class F, class... A> [[async]] task<int> timed(F fn, A&&... a) {
  say("start");
  return await fn(std::forward<A>(a)...);
}
template <class F, class A> [[async]] task<int> one(F fn, A a) { return await fn(a); }
struct Late {
  int n;
};
[[async]] task<int> send(const std::string& s, const long& k, std::unique_ptr<int> p, Late& l,
                         const Noisy& n) {
  await hop();
  return (int)s.size() + (int)k + *p + l.n + (int)n.name.size();
}
[[async]] task<int> text(const std::string& s) {
  await hop();
  return (int)s.size();
}
[[async]] task<int> number(const double& d) {
  await hop();
  return (int)d;
}
[[async]] task<int> late(Late l) {
  await hop();
  return l.n;
}
[[async]] task<> f() {
  Late l{1};
  say("t", await timed(send, "a long string that is not kept inline", 2, std::make_unique<int>(3),
                       l, Noisy("n")));
  say("u", await timed(text, std::string("x")));
  say("o", await one(text, "a long string that is not kept inline") + await one(number, 4) +
               await one(late, l));
}
void run() { drive(f); }
} // namespace conversions_that_differ

// A variadic async lambda in a template, and a pack that is captured with `this`.
namespace variadic_lambda_in_template {
template <class F> auto wrap(F fn) {
  return [fn] [[async]] (auto&&... a) -> task<int> {
    await hop();
    return await fn(std::forward<decltype(a)>(a)...);
  };
}
template <class... T> struct Sig {
  std::vector<std::function<task<>(T...)>> hs;
  [[async]] task<> emit(T... a) {
    for (auto& h : hs) await h(a...);
    auto again = [&, this] [[async]] () -> task<> { await hs[0](a...); };
    await again();
  }
};
[[async]] task<> f() {
  say("w", await wrap([] [[async]] (const std::string& s, int k) -> task<int> {
        return await hop(k) + (int)s.size();
      })("abc", 2));
  Sig<int, const std::string&> s;
  s.hs.push_back([] [[async]] (int k, const std::string& t) -> task<> {
    await hop();
    say(t, k);
  });
  await s.emit(1, "x");
}
void run() { drive(f); }
} // namespace variadic_lambda_in_template

// The array behind a list differs in length and type.
namespace lists_that_differ {
[[async]] task<int> all(std::initializer_list<std::function<int()>> l) {
  await hop();
  int t = 0;
  for (auto& x : l) t += x();
  return t;
}
template <class T> [[async]] task<int> cnt(std::initializer_list<T> l) {
  await hop();
  return (int)l.size();
}
template <class... T> [[async]] task<> g(T... x) {
  say("c", await cnt({x...}));
  for (auto v : {x...}) say("v", await hop(v));
}
[[async]] task<> f() {
  int k = 1;
  say("all", await all({[&] { return k; }, [] { return 2; }}));
  await g(1, 2);
  await g(1, 2, 3);
  await g(1L);
}
void run() { drive(f); }
} // namespace lists_that_differ

// An element that could be made from the tuple around it.
namespace packs_of_one {
template <class... T> [[async]] task<> g(T... x) {
  await hop();
  (say("any", std::any_cast<int>(x)), ...);
}
template <class... T> [[async]] task<> h(const T... x) {
  await hop();
  (say(x.name), ...);
}
[[async]] task<> f() {
  await g(std::any(1));
  await g();
  await h(Noisy("a"));
}
void run() { drive(f); }
} // namespace packs_of_one

// A closure over a captured pack lives across an await.
namespace closure_over_captured_pack {
template <class... T> auto h(T... t) {
  return [t...] [[async]] () -> task<> {
    int k = 1;
    auto plain = [&] { return (k + ... + t); };
    await hop();
    say("p", plain());
  };
}
[[async]] task<> f() { await h(1, 2)(); }
void run() { drive(f); }
} // namespace closure_over_captured_pack

int main() {
  lambda_for_each_element::run();
  async_lambda_for_each_element::run();
  types_and_constants_of_elements::run();
  conversions_that_differ::run();
  variadic_lambda_in_template::run();
  lists_that_differ::run();
  packs_of_one::run();
  closure_over_captured_pack::run();
}
