// std: c++20
// What has to be a constant expression still is one after an await.
#include "case.hpp"

#include <array>
#include <string_view>
#include <type_traits>

template <class... Args> struct Pattern {
  template <class Text> consteval Pattern(const Text& literal) : text(literal) {}
  consteval Pattern(std::string_view view, int skip) : text(view.substr((std::size_t)skip)) {}
  consteval Pattern() : text("none") {}
  std::string_view text;
};
template <class... Args> std::string render(Pattern<std::type_identity_t<Args>...> pattern, Args&&... args) {
  return (std::string(pattern.text) + ... + std::to_string(args));
}
[[async]] task<> show(const Pattern<>& pattern, int number = 0) {
  await hop();
  say(std::string(pattern.text), number);
}
struct Line { Pattern<> pattern; int number; };
consteval int length(const std::string_view& text) { return (int)text.size(); }

[[async]] task<> immediate() {
  say(render("converted ", await hop(1)));
  say(render(Pattern<int>("written "), await hop(2)));
  say(render({"..braces ", 2}, await hop(3)));
  await show("bound");
  await show(Pattern<>(std::string_view("..made"), 2), await hop(4));
  await show({"..listed", 2}, length("four"));
  Pattern<> direct("direct"), copy = "copy", list{"..list", 2}, none;
  const auto deduced = Pattern<>("deduced");
  Line line{"member", await hop(5)};
  await hop();
  for (const Pattern<>& one : {direct, copy, list, none, deduced, line.pattern}) say(std::string(one.text));
}

template <class Tag> [[async]] task<> generic(Tag tag) {
  auto half = [](int n) { return n / 2; };
  await hop();
  if constexpr (tag) say("tag", std::integral_constant<int, half(tag())>::value);
}

[[async]] task<> locals(std::array<int, 3> given) {
  auto square = [](int n) { return n * n; };
  auto root = [=](double n) { return n / 2; };
  std::array<std::string, 2> names{"a", "b"};
  int plain[4] = {};
  await hop();
  static_assert(square(3) == 9 && names.size() == 2);
  std::array<int, square(2)> four{};
  constexpr double half = root(3);
  const int nine = square(3);
  char buffer[given.size() + std::size(plain)] = {};
  await hop();
  switch (square(await hop(2))) {
  case square(2): say("case", (int)(four.size() + sizeof buffer) + nine + (half == 1.5));
  }
  say(names[1], given[2]);
}

// A static member needs no constant object.
struct Link {
  explicit Link(const char* host) : name(host) {}
  std::string name;
  static constexpr bool secure = true;
  static constexpr double ratio = 2;
  enum { Limit = 3 };
};
template <class T> [[async]] task<> statics(T given) {
  Link local("b");
  await hop();
  constexpr double ratio = local.ratio;
  char buffer[local.Limit] = {};
  if constexpr (given.secure) say(given.name + local.name, (int)(ratio + sizeof buffer));
}

int main() {
  drive([] { return statics(Link("a")); });
  drive(immediate);
  drive([] { return generic(std::integral_constant<int, 8>()); });
  drive([] { return generic(std::integral_constant<int, 0>()); });
  drive([] { return locals({1, 2, 3}); });
}
