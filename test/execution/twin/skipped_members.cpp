// std: c++20
// A member that designators skip is built in its turn, before a later member's await.
#include "case.hpp"

#include <chrono>
#include <vector>

int now;
[[async]] task<int> tick() {
  await hop();
  return ++now;
}
struct Stamp {
  int time = now;
  Stamp() { say("stamp"); }
};
struct Sample {
  int before = now;
  Stamp stamp{};
  int value = 0;
  int after = now;
};
struct Outer { int first = 0; Sample sample{}; };
// Nobody can tell when these are built, so a reference is no obstacle.
struct Options {
  std::string name = "none";
  std::vector<int> numbers{};
  std::chrono::seconds limit = std::chrono::seconds(5);
  int size = 2, area = size * size;
  const int& value;
};
void show(Sample s) { say("sample", s.before * 1000 + s.stamp.time * 100 + s.value * 10 + s.after); }
void bind(const Sample& s) { show(s); }

[[async]] task<Sample> result() { return {.value = await tick()}; }
[[async]] task<> f() {
  Sample direct{.value = await tick()};
  show(direct);
  const auto typed = Sample{.value = await tick()};
  show(typed);
  show({.value = await tick()});
  bind({.value = await tick()});
  Outer outer{.sample = {.value = await tick()}};
  show(outer.sample);
  show(await result());
  int number = 3;
  Options options{.value = await hop_ref(number)};
  say(options.name, options.area + options.value + options.limit.count());
}

template <class T> [[async]] task<> generic() {
  T sample{.value = await tick()};
  show(sample);
}

int main() {
  drive(f);
  drive(generic<Sample>);
}
