// Calls of functions that are defined outside their class or namespace, which are fused too.
#include "case.hpp"

#include <memory>
#include <optional>

struct Pair {
  long first, second;
};

class Reader {
public:
  explicit Reader(int start) : position(start) {}
  task<int> header();
  task<int> read(int count);
  task<int> read(const std::string& what) const;
  task<int> with_default(int count = 7);
  task<> take(Noisy copied, const Noisy constant, Noisy&& bound, int (&numbers)[2], char);
  task<std::optional<Pair>> pair(bool is_there) &&;
  task<int> fails(int) const;
  task<int> depth(int left);
  static task<std::string> name(int number);

protected:
  task<int> step();

private:
  struct Secret {
    int value;
  };
  task<Secret> secret();
  int position;
};

// It comes before all that it calls.
[[async]] task<int> Reader::header() {
  const int first = await read(1) + await this->read("two");
  const Secret hidden = await secret();
  say(await name(first));
  return first + hidden.value + await (*this).step() + await (with_default());
}

[[async]] task<int> Reader::read(int count) {
  static int calls = 0;
  for (int i = 0; i < count; ++i) position += await step();
  return position + 1000 * ++calls;
}
[[async]] task<int> Reader::read(const std::string& what) const {
  await hop();
  return position + static_cast<int>(what.size());
}
[[async]] task<int> Reader::with_default(int count) { return await hop(count); }
[[async]] task<int> Reader::step() { return await hop(++position); }
[[async]] auto Reader::secret() -> task<Secret> { return Secret{await step()}; }
[[async]] task<std::string> Reader::name(int number) {
  const auto text = [&] { return "reader " + std::to_string(number); };
  await hop();
  return text();
}
[[async]] task<> Reader::take(Noisy copied, const Noisy constant, Noisy&& bound, int (&numbers)[2], char) {
  await hop();
  say(copied.name + constant.name + bound.name, numbers[1]++);
}
[[async]] task<std::optional<Pair>> Reader::pair(bool is_there) && {
  if (!is_there) return std::nullopt;
  return Pair{position, await step()};
}
[[async]] task<int> Reader::fails(int) const try {
  const Noisy held("held");
  return await hop_throw("inner");
} catch (const std::exception& error) {
  throw std::logic_error(std::string("outer of ") + error.what());
}
[[async]] task<int> Reader::depth(int left) {
  if (left == 0) return await step();
  return 1 + await depth(left - 1);
}

struct Padding {
  long before = 99;
};
struct Derived : Padding, private Reader {
  Derived() : Reader(50) {}
  task<int> both();
};
[[async]] task<int> Derived::both() { return await step() + await Reader::step() + before; }

namespace library {
task<int> twice(int value);
namespace {
struct Hidden {
  task<int> seven();
};
[[async]] task<int> Hidden::seven() { return await hop(7); }
} // namespace
} // namespace library
[[async]] task<int> library::twice(int value) { return value * 2 + await Hidden().seven(); }

// Its `->` ends a temporary, which is no plain object.
struct Guarded {
  struct Lock {
    Reader* reader;
    Reader* operator->() const { return reader; }
  };
  Reader reader{70};
  Lock operator->() { return {&reader}; }
};
class Handle : std::unique_ptr<Reader> {
public:
  Handle() : unique_ptr(new Reader(75)) {}
  [[async]] task<int> read() { return await (*this)->read(1); }
};
struct Odd : Reader {
  Odd() : Reader(80) {}
  void operator&() const = delete;
};

template <class Object> [[async]] task<int> through(Object& object) { return await object->read(1); }

[[async]] task<> f() {
  Reader reader(1), readers[2] = {Reader(10), Reader(20)};
  say("header", await reader.header());
  say("element", await readers[await hop(1)].read(await hop(2)));
  say("array", await readers->read("x"));
  Reader* next = readers;
  const auto advance = [&] { return next++; };
  say("order", await advance()->read(static_cast<int>(next - readers)));
  auto owned = std::make_unique<Reader>(30);
  say("owned", await owned->read(1) + await through(owned) + await through(next));
  say("made", await std::make_shared<Reader>(40)->read(1));
  Guarded guarded;
  say("guarded", await guarded->read(1));
  say("handle", await Handle().read());
  Odd odd;
  say("odd", await odd.read(1));
  say("derived", await Derived().both());
  say("rvalue", (await Reader(60).pair(true))->second + (await std::move(odd).pair(false)).has_value());
  say(await reader.name(1) + await Reader::name(2));
  say("namespace", await library::twice(4));
  say("default", await reader.with_default() + await reader.with_default(1));
  say("depth", await reader.depth(3));
  int numbers[2] = {1, 2};
  await reader.take(Noisy(""), Noisy(""), Noisy("bound"), numbers, 'c');
  say("numbers", numbers[1]);
  try {
    await reader.fails(0);
  } catch (const std::logic_error& error) { say(error.what()); }
  const auto lambda = [&] [[async]] () -> task<int> { return await reader.read(1); };
  say("lambda", await lambda());
}

int main() { drive(f); }
