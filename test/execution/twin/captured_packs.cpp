// std: c++20
// Async lambdas that capture packs, and that ask for the types of their captures.
#include "case.hpp"

#include <memory>
#include <vector>

void show(int n) { say("int", n); }
void show(const Noisy& noisy) { say("const " + noisy.name); }
void show(Noisy& noisy) { say("lvalue " + noisy.name); }
void show(Noisy&& noisy) { say("rvalue " + noisy.name); }
void show(const std::unique_ptr<int>& pointer) { say("pointer", *pointer); }

template <class... Args> auto by_value(Args... args) {
  return [args...] [[async]] (int first) -> task<int> {
    await hop();
    show(first);
    (show(args), ...);
    return sizeof...(args);
  };
}

template <class... Args> auto by_default(int before, int after, Args... args) {
  return [=] [[async]] () mutable -> task<> {
    show(before);
    ((await hop(), show(args)), ...);
    show(after);
  };
}

template <class... Args> auto moved_in(Args... args) {
  return [... kept = std::move(args)] [[async]] () mutable -> task<> {
    await hop();
    (show(std::forward<decltype(kept)>(kept)), ...);
    [&] { (show(kept), ...); }();
    say("count", sizeof...(kept));
  };
}

template <class... Args> void by_reference(Args&&... args) {
  auto forward = [&] [[async]] () -> task<> {
    await hop();
    (show(std::forward<decltype(args)>(args)), ...);
    (show(std::forward<Args>(args)), ...);
  };
  drive(forward);
  auto count = [] [[async]] () -> task<int> { return await hop((int)sizeof...(args)); };
  say("count", drive(count));
}

template <class... Bound> auto bind_front(Bound... bound) {
  return [bound...] [[async]] (auto... rest) -> task<> {
    (show(await hop(bound)), ...);
    (show(await hop(rest)), ...);
  };
}

template <class... Numbers> struct Summer {
  int base = 100;
  template <class... Others> [[async]] task<int> sum(Numbers... numbers, Others... others) {
    auto both = [this, numbers..., &others...] [[async]] (auto scale) -> task<int> {
      auto total = (base + ... + await hop(numbers));
      ((others += await hop(1)), ...);
      return total * scale;
    };
    const int total = await both(2);
    return (total + ... + others);
  }
};

[[async]] task<> types_of_captures(int outer) {
  int number = 1;
  auto lambda = [list = std::vector<int>{1, 2}, outer = 2.5, &alias = number, unused = 'c', noisy = Noisy("n")] [[async]] () mutable -> task<> {
    decltype(list) copy = list;
    decltype(list)::value_type first = await hop(copy[0]++);
    decltype(outer) half = outer / 2;
    decltype(alias) again = alias;
    await hop();
    again += first + list[0] + (int)sizeof(unused) + (int)(half * 100);
    show(std::forward<decltype(noisy)>(noisy));
  };
  await lambda();
  say("number", number + outer);
}

int main() {
  auto values = by_value(1, Noisy("a"));
  say("count", drive([&] { return values(0); }));
  say("count", drive([] { return by_value()(0); }));
  drive(by_default(1, 4, 2, 3));
  drive(moved_in(std::make_unique<int>(5), Noisy("b")));
  Noisy named("c");
  by_reference(named, Noisy("d"), 6);
  drive([] { return bind_front(7, 8)(9, 10); });
  Summer<int, int> summer;
  say("sum", drive([&] { return summer.sum(1, 2, 3, 4); }));
  drive([] { return types_of_captures(1000); });
}
