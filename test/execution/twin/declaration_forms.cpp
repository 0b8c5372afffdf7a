// Declarators, scopes and names that a field cannot simply copy.
#include "case.hpp"
#include <array>
#include <cassert>
#include <chrono>
#include <iterator>
#include <tuple>
#include <vector>

int state = 100;
namespace tools {
int builder(int n) { return n + 1; }
struct config { int n; };
[[async]] task<int> hidden(config config, int task) { return builder(state + config.n + await hop(task)); }
} // namespace tools

struct Point { int x, y; };
union Word { int whole; };
struct Shape {
  Noisy noisy{"shape"};
  virtual int sides() { return 3; }
};
namespace {
struct Private { Noisy noisy{"private"}; };
} // namespace
int twice(int n) { return 2 * n; }
const void *registered;
struct Registers {
  int value = 5;
  Registers() { registered = this; }
};
struct Parts {
  template <std::size_t I> int get() const { return say("get", I), I; }
};
template <> struct std::tuple_size<Parts> : std::integral_constant<std::size_t, 2> {};
template <std::size_t I> struct std::tuple_element<I, Parts> { using type = int; };

[[async]] static task<int> helper(int n) { return await hop(n); }

[[async]] inline task<> declarators(const Noisy constant) {
  struct Point point = {1, 2};
  union Word word = {3};
  int (*function)(int) = twice, (*const table[2])(int) = {twice, function};
  int Point::*member = &Point::y;
  const auto *pointer = &point;
  auto *const fixed = &word.whole;
  auto list = {1, 2};
  auto single{4};
  std::vector<std::vector<int>> nested(2, std::vector<int>(1, 9));
  int numbers[] = {1, 2, 3}, (&same)[3] = numbers;
  constexpr auto count = std::size(numbers);
  [[maybe_unused]] Private unseen;
  Shape shape;
  Registers registers;
  auto [left, right] = Parts{};
  auto [a, b, c] = numbers;
  auto &[x, y] = point;
  x += await helper(10);
  assert(point.x == 11);
  same[0] = 50;
  say(constant.name, table[1](point.*member) + pointer->x + *fixed + *list.begin() + single + nested[1][0]);
  say("rest", static_cast<const Registers *>(registered)->value + left + right + a + b + c + y + shape.sides() +
                  static_cast<int>(std::array<int, count>{}.size()));
}

[[async]] task<> scopes(int n) {
  using namespace std::chrono_literals;
  int scratch = n * 2;
  Noisy kept("kept");
  say("scratch", scratch);
  auto pause = await hop(5ms);
  int first = await hop(1);
  int second = await hop(first + 1);
  say("pause", pause.count() + second);
  {
    enum Colour { red = 1 };
    constexpr int size = 2;
    await hop();
    say("first block", Colour::red + size);
  }
  {
    enum Colour { red = 10 };
    constexpr int size = 20;
    await hop();
    say("second block", red + size);
  }
  while (int left = await hop(n--)) {
    if (left == 2) continue;
    say("left", await hop(left));
  }
  int rounds = 5;
  switch (rounds % 2) {
  case 0:
    do {
      say("even", await hop(rounds--));
      [[fallthrough]];
    case 1:
      say("odd", await hop(rounds--));
    } while (rounds > 0);
  }
#define LOCAL_MACRO(value) await hop(value)
  say("macro", LOCAL_MACRO(__COUNTER__ * 0));
#undef LOCAL_MACRO
  if (n < 0) [[unlikely]] {
    int length = -n;
    {
      int buffer[length];
      buffer[0] = 1;
      say("variable length", buffer[0]);
    }
    await hop();
  }
}

#define DEFINE(name, value) [[async]] task<int> name() { return await hop(value); }
DEFINE(generated, 3) DEFINE(another, 4)

struct Qualified {
  [[async]] task<int> which() & { return await hop(1); }
  [[async]] task<int> which() const && { return await hop(2); }
  [[nodiscard, async]] static task<int> marked() noexcept { return state + await hop(1); }
  [[movenext::async]] auto trailing(int) -> task<int> { return await which(); }
  static constexpr int state = 7;
};

int main() {
  say("hidden", drive([] { return tools::hidden({1}, 2); }));
  drive([] { return declarators(Noisy("constant")); });
  drive([] { return scopes(3); });
  say("generated", drive(generated) + drive(another));
  Qualified object;
  say("lvalue", drive([&] { return object.trailing(0); }));
  say("rvalue", drive([&] { return std::move(object).which(); }));
  say("marked", drive(Qualified::marked));
}
