// std: c++20
// A function that asks who calls it is told the async function's name.
#include "case.hpp"

#include <source_location>

void note(const char* what = "note", const char* caller = __builtin_FUNCTION()) { say(std::string(what) + " in " + caller); }
[[async]] task<int> later(int number, const std::string& caller = __builtin_FUNCTION()) {
  await hop();
  say("later in " + caller);
  return number;
}
// Compilers differ in how much of the signature they give.
void locate(const char* name, std::source_location where = std::source_location::current()) {
  const std::string function = where.function_name();
  say(name, (function.find(name) != function.npos && function.find("move_next") == function.npos) * 1000 + where.line());
}
struct Scope {
  explicit Scope(int, const char* caller = __builtin_FUNCTION()) { say(std::string("scope in ") + caller); }
};

[[async]] task<int> first() {
  note();
  Scope scope(1);
  say(__builtin_FUNCTION());
  locate("first");
  const int sum = await later(1) + await later(await later(2));
  note("after");
  (void)Scope{await hop(1)};
  locate("first", std::source_location::current());
  locate(await hop("first"));
  [] { note("lambda"); }();
  return sum;
}
template <class T> [[async]] task<> second(T value) { say("sum", await first() + await later(value)); }

int main() { drive([] { return second(1); }); }
