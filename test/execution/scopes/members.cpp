// Which members count as `dispose_async`, in plain functions and in templates.
// RUN: %lower_and_run -Wall -Wextra -Werror
// RUN: %lower_and_run -fno-exceptions

#include "Inputs/events.hpp"

struct Async {
  [[async]] task<> dispose_async() {
    await hop();
    note("async");
  }
};
struct Inherits : Async {};
struct Hides : private Async {};
struct Reveals : private Async {
  using Async::dispose_async;
};
class Private {
  task<> dispose_async();
};

struct [[nodiscard]] Status {};
struct Gives {
  [[async]] movenext::lazy_task<Status> dispose_async() const {
    note("lazy");
    return {};
  }
};
struct Overloads {
  task<> dispose_async(int);
  task<> dispose_async() { return note("mutable"), movenext::completed_task(); }
  task<> dispose_async() const { return note("const"), movenext::completed_task(); }
};
struct Token {};
struct TakesToken {
  template <class How = Token> task<> dispose_async(How = {}) {
    return note(std::is_same_v<How, Token> ? "token" : "other"), movenext::completed_task();
  }
};
struct Consumes {
  task<> dispose_async() && { return note("rvalue"), movenext::completed_task(); }
};
struct Keeps {
  task<> done = movenext::completed_task();
  task<>& dispose_async() { return note("reference"), done; }
};

[[async]] task<> written() {
  [[maybe_unused]] Hides hides;
  [[maybe_unused]] Private is_private;
  Keeps keeps;
  Consumes consumes;
  TakesToken token;
  Overloads overloads;
  const Overloads constant;
  Gives gives;
  Reveals reveals;
  const Inherits inherits;
}

template <class T> [[async]] task<int> holds() {
  [[maybe_unused]] T object{};
  return 1;
}
template <class T> [[async]] task<> binds(Res& outer) {
  [[maybe_unused]] T alias = outer;
  await hop();
}
template <class... T> [[async]] task<> takes(T... all) { note(std::to_string(sizeof...(all))); }

[[async]] task<> deduced() {
  await holds<int>();
  await holds<Hides>();
  await holds<Private>();
  await holds<Inherits>();
  await holds<Gives[2]>();
  Res a("a");
  await binds<Res&>(a);
  await binds<Res>(a);
  await takes();
  await takes(Res("b"), 1, Res("c"));
  await [] [[async]] (auto) -> task<> { await hop(); }(Res("d"));
}

[[async]] int main(int, char**) {
  Res last("last");
  await movenext::run([] {
    EXPECT(written(), "async async lazy const mutable token rvalue reference");
    EXPECT(deduced(), "async lazy lazy a'() ~a' 0 3 c() b() ~b ~c d() ~d a() ~a");
  });
  events.clear();
  std::atexit([] { std::_Exit(mismatches + (events != "last() ~last")); });
}
