// A using-directive or using-declaration before an await reaches its own block, and no further.
#include "case.hpp"

#include <chrono>

namespace metric {
struct Length { int value; };
int unit() { return 100; }
constexpr int base = 10;
Length operator""_u(unsigned long long n) { return {(int)n * 100}; }
} // namespace metric
namespace imperial {
struct Length { long value, spare = 0; };
int unit() { return 12; }
constexpr int base = 12;
Length operator""_u(unsigned long long n) { return {(long)n * 12}; }
} // namespace imperial

struct Money { int cents; };
int operator+(Money a, long b) { return a.cents + (int)b; }
namespace taxed { int operator+(Money a, int b) { return a.cents + 2 * b; } }
int rate(long) { return 1; }
namespace better { int rate(int) { return 2; } }

[[async]] task<> two_blocks() {
  {
    using namespace metric;
    int before = 1;
    Length length = await hop(2_u);
    auto count = await hop(unit());
    constexpr int twice = 2 * base;
    using Pair = std::pair<Length, int>;
    struct Box { Length side; } box{length};
    auto scale = [&] { return unit() * count; };
    Pair pair{length, before};
    thread_local Length kept{unit()};
    await hop();
    say("metric", (int)sizeof length + length.value + twice + box.side.value + scale() + pair.second + kept.value);
  }
  for (int turn = 0; turn < 2; ++turn) {
    int early = turn;
    using namespace imperial;
    say("early", early);
    auto length = await hop(2_u);
    await hop();
    say("imperial", (int)sizeof(Length) + length.value + await hop(unit()) + base);
  }
}

[[async]] task<> overloads() {
  say("before", await hop(rate(1)) + (Money{1} + 1));
  {
    using namespace taxed;
    using namespace better;
    const auto inside = await hop(Money{1} + 1);
    await hop();
    say("inside", inside + await hop(rate(1)));
  }
  {
    using better::rate;
    say("declared", await hop(rate(1L)));
  }
  say("after", await hop(rate(1)) + (Money{1} + 1));
}

template <class T> [[async]] task<> generic(T value) {
  if constexpr (sizeof(T) > 1) {
    using namespace std;
    auto text = to_string(value);
    using namespace chrono_literals;
    auto time = await hop(2s);
    await hop();
    say(text, time.count());
  }
  say("plain", await hop(rate(1)));
}

int main() {
  drive(two_blocks);
  drive(overloads);
  drive([] { return generic(4); });
  drive([] { return generic('c'); });
}
