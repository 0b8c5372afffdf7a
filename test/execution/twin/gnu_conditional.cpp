// GNU `a ?: b` evaluates `a` once, whatever its type and value category.
#include "case.hpp"

#include <memory>

struct Maybe {
  Noisy noisy;
  bool present;
  explicit operator bool() const { say("test " + noisy.name); return present; }
};
Maybe make(const char* name, bool present) { return Maybe{Noisy(name), present}; }
std::shared_ptr<int> find(bool present) { return present ? std::make_shared<int>(1) : nullptr; }

[[async]] task<> f(bool present) {
  Maybe right = make("a", present) ?: make("b", await hop(true));
  Maybe left = make("c", await hop(present)) ?: make("d", true);
  say(right.noisy.name + left.noisy.name);
  say("pointer", *(find(present) ?: await hop(std::make_shared<int>(2))));
  say("before", *(find(present) ?: std::make_shared<int>(3)) + await hop(10));

  int number = present, other = 5;
  say("read", number ?: await hop(number = 4));
  const char* text = present ? "text" : nullptr;
  say(text ?: await hop("none"));
  say("effect", other++ ?: await hop(0));
  say("other", other);
}

int main() {
  for (bool present : {true, false}) drive([&] { return f(present); });
}
