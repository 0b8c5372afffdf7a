// A `throw` skips the unwinding only where nothing could tell, and makes the same object.
//
// RUN: %movenext %s -o %t.cpp -- -iquote %S/../conformance
// RUN: grep -q 'MOVENEXT_THROW.*"direct' %t.cpp
// RUN: not grep -E '^[^/]*(throw .*"direct|MOVENEXT_THROW.*"kept)' %t.cpp
#include "case.hpp"

#include <exception>
#include <tuple>
#include <vector>

struct Error : std::runtime_error {
  Pinned pinned{1};
  explicit Error(const std::string& text) : runtime_error(text) {}
};

struct Witness {
  int number = 0;
  const char* text(const char* given) const { return given; }
  const int* begin() const { return &number; }
  const int* end() const { return &number + 1; }
  explicit operator bool() const { return true; }
  ~Witness() { say("unwinding", std::uncaught_exceptions()); }
};

// Compilers differ on whether a temporary of the operand ends before the unwinding begins.
struct Passing {
  const char* text(const char* given) const { return given; }
  ~Passing() { say("passed"); }
};

struct Defaulted : std::runtime_error {
  explicit Defaulted(const char* text, const Passing& = {}) : runtime_error(text) {}
};

struct Unmade {
  explicit Unmade(const char* text) { throw std::logic_error(text); }
  ~Unmade() { say("never made"); }
};

struct Tree {
  std::string label;
  std::vector<Tree> children;
};

struct Watched : Tree {
  std::vector<Witness> witnesses = std::vector<Witness>(1);
};

struct Holder {
  const Witness& witness;
};

struct Halves {
  template <std::size_t> Witness get() const { return {}; }
};
template <> struct std::tuple_size<Halves> : std::integral_constant<std::size_t, 1> {};
template <std::size_t Index> struct std::tuple_element<Index, Halves> {
  using type = Witness;
};

// Clang warns of a plain call of its destructor.
struct Polymorphic {
  std::string text;
  explicit Polymorphic(const char* given) : text(given) {}
  virtual const char* what() const { return text.c_str(); }
};

Error make_error(const char* text) { return Error(text); }
int code_of(const char*) { return 7; }

[[async]] task<std::string> name() { return await hop(std::string(40, 'n')); }

[[async]] task<int> direct(int which) {
  if (which == 0) throw Error("direct, before a pause");
  const std::string text = await name();
  const std::vector<int> owned{which};
  const Tree tree{text, {}};
  { const Witness gone; }
  for (const int round : std::vector<int>{1, 2}) {
    await hop();
    if (round == owned[0]) throw Error("direct, in round " + std::to_string(round) + text);
  }
  switch (which) {
  case 3:
    throw make_error("direct, from a call");
  case 4:
    throw Unmade("direct, but the constructor fails");
  case 5:
    throw code_of("direct, a number");
  case 6:
    throw which;
  case 7:
    throw &typeid(int);
  case 9:
    throw Polymorphic("direct, with no virtual destructor");
  default:
    break;
  }
  if (which == 8)
    throw Error("direct, with a lambda" + [&] { return text; }());
  else
    say("no throw");
  const Witness later;
  return await hop(which);
}

[[async]] task<int> kept(int which) {
  await hop();
  if (which == 0) throw Error(Passing().text("kept, for a temporary"));
  if (which == 1) throw Defaulted("kept, for a default argument");
  if (which == 2) {
    [[maybe_unused]] const Witness& extended = Witness();
    throw Error("kept, for a reference");
  }
  if (which == 3) {
    [[maybe_unused]] const Holder holder{Witness()};
    throw Error("kept, for a member reference");
  }
  if (which == 4)
    for (const int number : Witness()) throw Error("kept, for a range" + std::to_string(number));
  if (which == 5)
    if (const Witness tested{}) throw Error("kept, for a condition");
  if (which == 6) {
    const auto [half] = Halves();
    throw Error(half.text("kept, for a binding"));
  }
  if (which == 7) try {
      throw Error("kept, for a handler");
    } catch (const Error&) {
      throw Error("kept, in a handler");
    }
  if (which == 8) {
    const std::logic_error named("a copy");
    throw named;
  }
  if (which == 9) {
    const Watched part;
    throw Error("kept, for a part");
  }
  if (which == 10) {
    const Watched part;
    await direct(0);
  }
  switch (which) {
  default:
    const Witness labelled;
    await hop();
    if (which == 11) throw Error("kept, for a field");
  }
  return 0;
}

template <class Local> [[async]] task<int> generic(int which) {
  [[maybe_unused]] const Local local{};
  await hop();
  if (which == 0) throw Error("kept, for one instantiation");
  return which;
}

template <class Call> [[async]] task<> attempt(Call call, int which) {
  try {
    const Witness caller;
    say("gave", await call(which));
  } catch (const std::exception& error) {
    say(error.what(), std::current_exception() != nullptr);
  } catch (const Polymorphic& error) {
    say(error.what());
  } catch (int number) {
    say("number", number);
  } catch (const std::type_info* type) {
    say("pointer", *type == typeid(int));
  }
}

[[async]] task<> run_all() {
  for (int which = 0; which < 13; ++which) {
    await attempt(direct, which);
    await attempt(kept, which);
    try {
      say("fused", which < 3 ? await direct(which) : 0);
    } catch (const Error& error) {
      say(error.what());
    }
  }
  await attempt(generic<int>, 0);
  await attempt(generic<Witness>, 0);
}

int main() { drive(run_all); }
