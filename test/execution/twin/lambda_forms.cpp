// Captures of every kind, in plain and async lambdas, inside and outside async functions.
#include "case.hpp"
#include <functional>
#include <memory>
#include <vector>

auto global = [factor = 3] [[async]] (int n) -> task<int> { return factor * await hop(n); };

struct Widget {
  int size = 1;
  std::string name = "widget";
  std::function<int()> later;
  int grow(int by) { return size += by; }

  [[async]] task<int> run(int n) {
    later = [&] { return grow(1); };
    auto nested = [this, n] { return [=] { return size + n; }(); };
    auto frozen = [*this] [[async]] () -> task<int> { return size + await hop(this->size); };
    auto shared = [&] [[async]] (auto extra) -> task<int> { return grow(await hop(extra) + n); };
    await hop();
    size = 10;
    say("nested", nested());
    say("frozen", await frozen());
    say("shared", await shared(2));
    say("wide", await shared(short{3}));
    return await [=] [[async]] () -> task<int> { return await hop(n) + size; }();
  }

  task<std::size_t> plain() const {
    return [this] [[async]] () -> task<std::size_t> {
      std::vector<int> local;
      await hop(local.emplace_back(1));
      return name.size() + local.size();
    }();
  }
};

[[async]] task<> init_captures(int n) {
  auto owner = [first = Noisy("first"), value = await hop(n), &n] { return value + n; };
  auto later = [held = std::make_unique<int>(await hop(7))] [[async]] () -> task<int> { return await hop(*held); };
  [&n, length = Noisy("temporary").name.size()] { say("length", n + static_cast<int>(length)); }();
  say("owner", owner());
  say("later", await later());
  auto counter = [count = 0] [[async]] () mutable -> task<int> { return count += await hop(1); };
  auto copy = counter;
  await counter();
  say("original", await counter());
  say("copy", await copy());
}

[[async]] task<> statics_and_constants() {
  static std::string cache(3, 'x');
  static int calls = 0;
  constexpr int limit = 4;
  const int array[] = {1, 2, 3};
  auto [left, right] = std::pair(5, std::string("six"));
  say("sum", await hop([=] { return static_cast<int>(cache.size()) + ++calls + limit + array[2]; }()));
  say(await hop([] { return cache += "y"; }()));
  say(await hop([&text = right, number = left] { return text + std::to_string(number); }()));
}

template <class... Numbers> [[async]] task<int> packs(Numbers &&...numbers) {
  auto sum = [=] { return (0 + ... + numbers); };
  await hop();
  return sum() + await hop([&] { return (0 + ... + std::forward<decltype(numbers)>(numbers)); }());
}

template <class T> [[async]] task<int> nested_generic(T n) {
  auto outer = [n] [[async]] (auto a) -> task<int> {
    auto inner = [n, a] [[async]] (auto b) -> task<int> { return n + a + await hop(b); };
    await hop();
    return await inner(n);
  };
  return await outer(n);
}

int main() {
  say("nested generic", drive([] { return nested_generic(1); }));
  Widget widget;
  say("run", drive([&] { return widget.run(5); }));
  say("later", widget.later());
  say("plain", static_cast<int>(drive([&] { return widget.plain(); })));
  say("global", drive([] { return global(2); }));
  drive([] { return init_captures(2); });
  drive(statics_and_constants);
  int one = 1, two = 2;
  say("packs", drive([&] { return packs(one, two); }));
}
