// Operators, conversions and default arguments around an await.
#include "case.hpp"
#include <array>
#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <typeinfo>
#include <vector>

struct Options {
  int level = 1;
  Noisy noisy{"options"};
};
int next_id() { return say("id"), 7; }
[[async]] task<int> configure(std::string_view name, const Options &options = {}, int id = next_id()) {
  await hop();
  return static_cast<int>(name.size() + options.noisy.name.size()) + options.level + id;
}
[[async]] task<int> listed(std::initializer_list<Noisy> items, const long &extra) {
  await hop();
  return static_cast<int>(items.begin()->name.size() + static_cast<std::size_t>(extra));
}
void use(int n, int id = next_id()) { say("use", n + id); }
int pinned(Pinned p, int n) { return p.id + n; }

struct Target {
  int id;
  int add(int n) const { return id + n; }
};
struct Locked {
  Target *target;
  struct Guard {
    Noisy lock{"lock"};
    Target *target;
    Target *operator->() const { return target; }
  };
  Guard operator->() const { return {Noisy("lock"), target}; }
};
struct Flag {
  bool value;
  Flag operator&&(const Flag &other) const { return say("overloaded"), Flag{value && other.value}; }
};
struct Picky {
  explicit Picky(int) { say("explicit"); }
  Picky(long) { say("implicit"); }
};
namespace bits {
enum Mask { low = 1 };
inline Mask operator~(Mask) { return low; }
[[async]] task<int> flip() { return ~await hop(low); }
} // namespace bits

[[async]] task<> conversions() {
  say("defaults", await configure(std::string(40, 'n')));
  say("braces", await configure("name", {5}));
  int three = 3;
  say("list", await listed({Noisy("one"), Noisy("two")}, three));
  use(await hop(1));
  Picky picky = await hop(1);
  std::map<std::string, int> table;
  table["a key that is long enough to allocate"] += await hop(2);
  table[await hop("k")] = 4;
  const std::string &converted = "converted to a string that needs the heap";
  const std::vector<int> &braced = {1, await hop(2)};
  const long &widened = three;
  std::atomic<int> counter{1};
  std::array<int, 3> read{counter, await hop(++counter), counter};
  std::vector<bool> flags{false};
  flags[0] = await hop(true);
  std::optional<int> maybe = await hop(6);
  await hop();
  say(converted, braced[1] + widened + read[0] * 100 + read[2] + table["k"] + flags[0] + *maybe);
}

[[async]] task<> operators() {
  Target first{1}, second{2};
  auto owner = std::make_shared<Target>(first), kept = owner;
  say("arrow", owner->add(await hop((owner = std::make_shared<Target>(second))->id)));
  say("proxy", Locked{&first}->add(await hop(5)));
  say("overloaded", (Flag{false} && Flag{await hop(true)}).value);
  int (Target::*method)(int) const = &Target::add;
  say("member pointer", (first.*method)(await hop(1)));
  int n = 1;
  (await hop(false) ? first.id : n) = await hop(8);
  say("unevaluated", static_cast<int>(sizeof(await hop('c')) + sizeof(decltype(await hop(n++)))) + n);
  say("unary", -await hop(1) + !await hop(0) + *await hop(&n) + static_cast<int>(await hop(2.5)));
  say("effects", await hop(n++) + 0);
  say("thrown arm", await hop(n ? n : throw 2));
  say("flipped", await bits::flip());
  say("elvis", await hop(0) ?: await hop(4));
  int *heap = new int[static_cast<std::size_t>(await hop(2))]{await hop(3), 4};
  say("heap", heap[0] + heap[1]);
  delete[] await hop(heap);
  std::unique_ptr<int> moved = std::make_unique<int>(1);
  try {
    std::unique_ptr<int> thrown = std::move(moved);
    await hop();
    throw thrown;
  } catch (std::unique_ptr<int> &caught) {
    say("moved", await hop(*caught));
  }
  try {
    throw Noisy("exception");
  } catch (Noisy) {
    await hop();
  }
  try {
    throw Noisy("named");
  } catch (Noisy copy) {
    copy.name += "!";
    await hop();
    say(copy.name);
  }
}

// A later operand makes a temporary that the next await outlasts.
int note(int digit) { return say("note", digit), digit; }
int sum_of(int a, int b, int c) { return a + b + c; }
int listed(std::initializer_list<int>) { return note(2); }
[[async]] task<> order_after_await() { sum_of(await hop(1), listed({note(1), 0}), note(3)), await hop(); }

int main() {
  drive(order_after_await);
  drive(conversions);
  drive(operators);
}
