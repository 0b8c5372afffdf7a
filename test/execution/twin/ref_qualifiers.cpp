// A fused call picks the overload that a plain call would.
#include "case.hpp"

struct Box {
  [[async]] task<int> get() & { return await hop(1); }
  [[async]] task<int> get() const& { return await hop(2); }
  [[async]] task<int> get() && { return await hop(3); }
  [[async]] task<int> get() const&& { return await hop(4); }
};
[[async]] task<int> take(std::string&) { return await hop(1); }
[[async]] task<int> take(const std::string&) { return await hop(2); }
[[async]] task<int> take(std::string&&) { return await hop(3); }
template <class T> [[async]] task<int> pass(T&) { return await hop(1); }
template <class T> [[async]] task<int> pass(const T&) { return await hop(2); }
template <class T> [[async]] task<int> pass(const T&&) { return await hop(3); }
[[async]] task<int> scale(int n) { return await hop(n); }
task<int> scale(int n = 5);

namespace named {
[[async]] task<int> scale(int n) { return await hop(2 * n); }
}

[[async]] task<> f() {
  say("qualified", await named::scale(2) * 10 + await ::scale(2));
  Box box;
  const Box& view = box;
  say("members", await box.get() * 1000 + await view.get() * 100 + await Box().get() * 10 + await std::move(view).get());
  std::string text;
  const std::string& fixed = text;
  say("functions", await take(text) * 100 + await take(fixed) * 10 + await take(std::move(text)));
  say("templates", await pass(text) * 100 + await pass(fixed) * 10 + await pass(std::move(fixed)));
  say("later default", await scale());
}

int main() {
  drive(f);
  say("stub", drive([] { static Box box; return std::move(box).get(); }));
}
