// Templates whose instantiations differ in their conversions, bases, branches and results.
#include "case.hpp"
#include <map>
#include <sstream>
#include <tuple>
#include <type_traits>
#include <vector>

[[async]] task<int> length(const std::string &text) {
  await hop();
  return static_cast<int>(text.size());
}

template <class Key> [[async]] task<int> lookup(Key key) { return await length(key); }

template <class T> struct Store {
  using value_type = T;
  [[async]] task<T> echo(const T &value) {
    await hop();
    return value;
  }
};
template <class S> [[async]] task<> through(S &store, const char *text) { say((await store.echo(text)).name); }
struct Label {
  std::string name;
  Label(const char *text) : name(std::string(20, '-') + text) {}
};
struct Tag {
  std::string name;
  Tag(const char *text) : name(std::string(20, '#') + text) {}
};

template <class T> struct Base {
  T stored{};
  int twice(int n) { return 2 * n; }
  template <int N> int times(int n) { return N * n; }
};
template <class T> struct Derived : Base<T> {
  using Base<T>::stored;
  template <int N> int plus(int n) { return N + n; }
  [[async]] task<int> go() {
    stored = await hop(T{3});
    return Base<T>::twice(await hop(1)) + this->template times<2>(stored) + plus<1>(await hop(5));
  }
};

template <class F> [[async]] task<std::invoke_result_t<F>> call(F function) {
  await hop();
  return function();
}

template <class T> [[async]] task<int> branches(T value) {
  if constexpr (std::is_class_v<T>) {
    using Element = typename T::value_type;
    constexpr int width = sizeof(Element);
    struct Pair { Element a, b; };
    Pair pair{value.front(), await hop(value.back())};
    int sum = width + pair.a + pair.b;
    for (auto &item : value) sum += await hop([&] { return item + value.front(); }());
    return sum;
  } else if constexpr (std::is_pointer_v<T>) {
    auto &target = *value;
    await hop();
    return target;
  } else {
    return await hop(value);
  }
}

template <class T> [[async]] task<> bindings(T whole) {
  auto &[first, second] = whole;
  auto &&extended = T(whole);
  await hop();
  auto [third, fourth] = extended;
  first += await hop(second);
  say("bound", first + third + fourth);
}
struct Two { int a, b; };

template <class T> [[async]] task<> printed(T value) {
  std::ostringstream out;
  out << value << await hop(value = T{}) << value;
  say(out.str());
}

template <class T> struct Holder {
  explicit Holder(int n) : value(n, n) {}
  T value;
};
template <class T> [[async]] task<> parenthesised(int n) {
  T first(2, n), second(await hop(3), n);
  Holder<T> third(await hop(n));
  await hop();
  say("sizes", static_cast<int>(first.size() + second.size() + third.value.size()));
}

int note(int n) { return say("note", n), n; }
int total(const Noisy &a, const Noisy &b) { return static_cast<int>(a.name.size() + b.name.size()); }
struct Sink {
  Sink &operator<<(int n) { return say("wrote", n), *this; }
};
template <class... Ts> [[async]] task<> expansions(Ts... values) {
  say("last", (note(await hop(values)), ...));
  say("any", (... || (await hop(note(values)) > 1)));
  say("total", total(Noisy(std::to_string(await hop(values)))...));
  std::tuple<Ts...> all{await hop(values)...};
  say("size", std::tuple_size_v<decltype(all)> + sizeof...(Ts));
  Sink sink;
  (sink << ... << note(await hop(values)));
  say("right", (await hop(values) - ... - note(100)));
  int array[] = {await hop(values)...};
  await hop();
  say("array", array[1]);
}

int main() {
  say("pointer", drive([] { return lookup("a literal that is too long for a short string"); }));
  say("string", drive([] { return lookup(std::string("abc")); }));
  Store<Label> labels;
  Store<Tag> tags;
  drive([&] { return through(labels, "label"); });
  drive([&] { return through(tags, "tag"); });
  Derived<int> derived;
  say("derived", drive([&] { return derived.go(); }));
  drive([] { return call([] { say("void"); }); });
  say("value", drive([] { return call([] { return 4; }); }));
  int target = 9;
  say("vector", drive([] { return branches(std::vector<int>{1, 2}); }));
  say("pointer", drive([&] { return branches(&target); }));
  say("scalar", drive([] { return branches(3); }));
  drive([] { return bindings(std::pair(1, 2)); });
  drive([] { return bindings(Two{3, 4}); });
  drive([] { return printed(5); });
  drive([] { return printed(std::string("text")); });
  drive([] { return parenthesised<std::vector<int>>(4); });
  drive([] { return expansions(1, 2); });
}
