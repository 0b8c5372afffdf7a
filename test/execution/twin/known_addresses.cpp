// An object whose address anything has learnt stays where it is, and lives as long as it should.
// Each function is small, so that a wrong answer would start it on the stack and copy it.
#include "case.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <optional>
#include <tuple>
#include <variant>
#include <vector>

const int* known;
// Overwrites the stack that a function has left, in a build that ASan does not watch.
[[gnu::noinline]] int peek() {
  volatile char junk[2048];
  for (auto& byte : junk) byte = 0x55;
  return *known;
}

struct Self {
  int value;
  int* home = &value;
  explicit Self(int v) : value(v) {}
};
struct Entry {
  int value = 7;
  Entry() { enrol(); }
  void enrol() { known = &value; }
};
struct Wide {
  int value;
  long padding[4];
};
[[gnu::noinline]] Wide make_wide() {
  Wide made{9, {}};
  known = &made.value;
  return made;
}
struct Adopting {
  Wide wide = make_wide();
};
struct Exchanged {
  const int value = 6;
  Exchanged() { (void)std::exchange(known, &value); }
};
struct Larger {
  const int value = 4;
  Larger() { known = std::max(&value, &value); }
};
struct Defaulted {
  int value;
  int unused = (known = &value, 0);
};

namespace initialisers {
[[async, gnu::hot]] task<int> choice(bool c) { Self s = c ? Self(7) : Self(1); await hop(); s.value = 8; return *s.home; }
[[async, gnu::hot]] task<int> parentheses() { Self s = (Self(1)); await hop(); s.value = 2; return *s.home; }
[[async, gnu::hot]] task<int> comma() { Self s = (void(), Self(1)); await hop(); s.value = 3; return *s.home; }
[[async, gnu::hot]] task<int> named_result() { [[maybe_unused]] Wide w = make_wide(); await hop(); return peek(); }
[[async, gnu::hot]] task<int> in_optional() { std::optional<Entry> e(std::in_place); await hop(); return peek(); }
[[async, gnu::hot]] task<int> in_pair() { [[maybe_unused]] std::pair<int, Entry> e; await hop(); return peek(); }
[[async, gnu::hot]] task<int> in_tuple() { [[maybe_unused]] std::tuple<Entry, int> e; await hop(); return peek(); }
[[async, gnu::hot]] task<int> in_variant() { [[maybe_unused]] std::variant<Entry, int> e; await hop(); return peek(); }
[[async, gnu::hot]] task<int> in_array() { [[maybe_unused]] std::array<Entry, 1> e{}; await hop(); return peek(); }
[[async, gnu::hot]] task<int> emplaced() { std::optional<Entry> e; e.emplace(); await hop(); return peek(); }
template <class T> [[async, gnu::hot]] task<int> through_library() { T e; await hop(); return peek(); }
} // namespace initialisers

namespace uses {
struct Counter {
  int value;
  void operator++(int) { value = 7, known = &value; }
  explicit operator bool() { return value = 5, known = &value; }
};
template <class T> [[async, gnu::hot]] task<int> increment() { T c; c++; await hop(); return peek(); }
template <class T> [[async, gnu::hot]] task<int> condition() { T c; if (c) say("true"); await hop(); return peek(); }
int next() { return 1; }
// Spilling takes these addresses, where the source takes none.
[[async, gnu::hot]] task<int> row() { int grid[2][2] = {{1, 2}, {3, 4}}; return grid[next()][await hop(1)]; }
[[async, gnu::hot]] task<int> larger(int n) { int a = n, b = 2; return std::min(std::max(a, b), await hop(9)); }
} // namespace uses

namespace temporaries {
const std::string* kept;
const char* letters;
std::function<int(const std::string&)> remember = [](const std::string& text) { return kept = &text, 0; };
std::vector<char> make_letters() {
  std::vector<char> made(40, 'x');
  letters = made.data();
  return made;
}
struct Loud { ~Loud() { say("-loud"); } };
[[async]] task<int> read_kept(int) { await hop(); return (int)kept->size() + (*kept)[39]; }
[[async]] task<int> read_letters(std::size_t) { await hop(); return letters[39]; }
[[async]] task<int> read_known(int) { await hop(); return peek(); }
struct Fixed : Entry { Fixed() = default; Fixed(const Fixed&) = delete; };
struct Other { Other() = default; Other(const Other&) = delete; };
template <class T> [[async]] task<int> discard() { return (void)T(), await hop(), std::is_empty_v<T> ? 0 : peek(); }
[[async]] task<> f() {
  say("instantiations", await discard<Other>() + await discard<Fixed>());
  say("default", ((void)int(Defaulted{3}.value), await read_known(0)));
  say("function", await read_kept(remember(std::string(40, 'x'))));
  say("invoke", await read_kept(std::invoke(remember, std::string(40, 'y'))));
  say("heap", await read_letters(make_letters().size()));
  say("discarded", (Entry(), await read_known(0)));
  say("wrapped", await read_known(std::optional<Entry>(std::in_place).has_value()));
  say("empty", (std::tuple<Loud>(), await hop(1)));
}
} // namespace temporaries

namespace conversions {
int places[2] = {10, 20}, current;
struct Cursor {
  operator const int&() const { return places[current]; }
};
struct Pair { const int& first; int second; };
struct Copy { int first, second; };
[[async]] task<int> advance() { await hop(); return current ^= 1; }
[[async]] task<> f() {
  const Cursor cursor;
  const Pair pair{cursor, await advance()};
  say("bound", pair.first + (&pair.first == places));
  const Copy copy{cursor, await advance()};
  say("read", copy.first);
}
} // namespace conversions

namespace awaiters {
#if defined(TWIN)
int watch(bool) { return 1; }
#else
struct Watch : Hop {
  const Watch* home = this;
  int get_result() const { return home == this; }
};
#define watch(c) ((c) ? Watch{} : Watch{})
#endif
[[async, gnu::hot]] task<int> f(bool c) { return await watch(c); }
} // namespace awaiters

int main() {
  using namespace initialisers;
  say("choice", drive([] { return choice(true); }));
  for (auto* f : {parentheses, comma, named_result, in_optional, in_pair, in_tuple, in_variant, in_array, emplaced,
                  through_library<Exchanged>, through_library<Larger>, through_library<Adopting>})
    say("initialiser", drive(f));
  for (auto* f : {uses::increment<uses::Counter>, uses::condition<uses::Counter>, uses::row})
    say("use", drive(f));
  say("larger", drive([] { return uses::larger(5); }));
  drive(temporaries::f);
  drive(conversions::f);
  say("awaiter", drive([] { return awaiters::f(true); }));
}
