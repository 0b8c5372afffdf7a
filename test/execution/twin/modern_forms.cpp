// C++20 and C++23 inside async functions.
// std: c++23
#include "case.hpp"
#include <compare>
#include <ranges>
#include <source_location>
#include <vector>

struct Version {
  int major, minor;
  auto operator<=>(const Version &) const = default;
};
int line(int, std::source_location where = std::source_location::current()) { return static_cast<int>(where.line()); }
enum class Mode { quick, slow };
struct Grid {
  int operator[](int row, int column) const { return row * 10 + column; }
};

template <std::integral T> requires(sizeof(T) > 1) [[async]] task<T> constrained(T n) { return await hop(n); }

[[async]] task<> forms() {
  using enum Mode;
  say("rewritten", Version{1, 2} != await hop(Version{1, 3}));
  say("reversed", await hop(Version{2, 0}) > Version{1, await hop(9)});
  Version parenthesised(await hop(4), 5);
  Version designated{.major = await hop(6), .minor = await hop(7)};
  std::vector<int> numbers{1, 2, 3, 4};
  for (int n : numbers | std::views::filter([&](int m) { return m > numbers[1]; })) say("view", await hop(n));
  for (using Number = int; const Number n : numbers) say("alias", await hop(n));
  auto generic = []<class T> [[async]] (T n) -> task<T> { return await hop(n); };
  say("generic", await generic(8) + await constrained(1));
  say("line", line(await hop(1)));
  say("mode", await hop(slow) == Mode::slow);
  say("grid", Grid{}[await hop(1), 2] + parenthesised.major + designated.minor);
  if consteval {
    say("never");
  } else {
    await hop();
  }
  {
    if (await hop(true)) goto end;
    say("skipped");
  end:;
  }
}

int main() { drive(forms); }
