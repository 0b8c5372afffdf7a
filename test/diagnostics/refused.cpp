// RUN: %verify %s
// RUN: %verify %s -std=c++20
#include "Inputs/common.hpp"

#include <array>

task<int> plain() { // note: mark it [[async]] // fix: [[async]] task<int> plain
  return await number(); // error: only be used in an async function, and 'plain' is not one
}
int global = await number(); // error: only be used in the body of an async function

[[async]] task<> nested() {
  auto inner = [] { return await number(); }; // error: this lambda is not one
  auto mendable = []() -> task<> { await step(); }; // error: this lambda is not one
  // fix: [] [[async]] () -> task<>
  await step();
}

struct Special {
  [[async]] Special() { // error: a constructor cannot be async
    await step();
    return;
  }
  [[async]] ~Special() { await step(); } // error: a destructor cannot be async
};
[[async]] constexpr task<int> constant() { // error: a constexpr function cannot be async
  return await number();
}
[[async]] task<int> variadic(int, ...) { // error: variadic function cannot be async
  return await number();
}
[[async]] auto deduced() { // error: needs a written return type
  return await number();
}

[[async]] int no_builder() { // error: cannot return 'int', which has no builder
  // fix: [[async]] movenext::task<int> no_builder
  return await number();
}
[[async]] std::string no_builder_nor_return() { await step(); } // error: has no builder
auto lambda = [] [[async]] () -> long { return await number(); }; // error: has no builder

struct Pinned {
  Pinned();
  Pinned(Pinned&&) = delete;
};
[[async]] task<> pinned_parameter(Pinned pinned) { await step(); } // error: take it by reference
[[async]] task<Pinned> pinned_result() { // error: 'Pinned' cannot be moved
  await step();
  return Pinned();
}
[[async]] task<Pinned&> pinned_reference(Pinned& pinned) {
  await step();
  return pinned;
}

[[async]] task<> defaulted(int n = await number()) { await step(); } // error: default argument
void declared(int n = await number());                               // error: default argument

[[async]] task<> constants(int n) {
  constexpr int k = await number();     // error: cannot be used in a constant expression
  static_assert(1 + await number());    // error: cannot be used in a constant expression
  std::array<int, await number()> list; // error: cannot be used in a constant expression
  enum { size = await number() };       // error: cannot be used in a constant expression
  if constexpr (await number() > 1) {}  // error: cannot be used in a constant expression
  switch (n) {
  case await number():; // error: cannot be used in a constant expression
  }
}

[[async]] task<> initialisers() {
  static int once = await number();       // error: static or thread_local
  thread_local int each = await number(); // error: static or thread_local
}

[[async]] task<> static_in_class(int first) {
  static int count = first;
  struct Counter { // error: cannot use the static variable 'count'
    ~Counter() { ++count; }
  } counter;
  await step();
}

[[async]] task<int> coroutine_keywords() {
  co_await step(); // error: 'co_await' cannot be used in an async function // fix:  await step();
  co_yield 1;      // error: write 'await movenext::emit(value)'
  co_return 2;     // error: write 'return' // fix:  return 2;
}

[[async]] task<> try_without_catch() {
  try { // error: remove the 'try'
    await step();
  } [[finally]] {
    use(1);
  }
  try { use(1); } [[finally]] { use(2); } // error: remove the 'try' // fix: { use(1); } [[finally]]
}

[[async]] task<> jumps() {
  while (chance()) {
    { await step(); } [[finally]] {
      if (chance()) break; // error: 'break' cannot leave a [[finally]] block
      return;              // error: 'return' cannot leave a [[finally]] block
    }
  }
}
void plain_finally() {
  { use(1); } [[finally]] { use(2); } // error: [[finally]] can only follow
}

[[async]] task<> array_of(int n) {
  char buffer[n]; // error: variable-length array cannot live across an await
  await step();
  use(buffer);
}
struct Options {
  int level = 0;
  const std::array<int, 1>& limits = {1};
};
struct Ports {
  std::initializer_list<int> numbers = {80, 443};
};
struct Settings {
  Ports ports{};
};
task<> apply(const Options&);
int level_of(const Options&);
[[async]] task<int> default_temporaries() {
  const Options options{}; // error: temporary of a member's default initialiser cannot live
  const Settings nested[2] = {}; // error: temporary of a member's default initialiser cannot live
  [[maybe_unused]] const Ports unused{}; // error: temporary of a member's default initialiser
  const Options given{1, {2}};
  const int level = level_of({});
  await step();
  const Options brief{};
  return level + options.level + given.level + brief.level + *nested[1].ports.numbers.begin();
}
[[async]] task<> default_temporary_in_operand() {
  await apply({}); // error: temporary of a member's default initialiser cannot live
}
struct Reply {};
struct ReplyBuilder : movenext::task_builder<Reply> {};
template <> struct movenext::builder_traits<task<Reply>> {
  using builder = ReplyBuilder;
};
[[async]] task<Reply> replaced_builder() { // error: builder of 'movenext::task' cannot be replaced
  await step();
  return {};
}
[[async]] task<> stack_memory() {
  void* memory = __builtin_alloca(8); // error: alloca cannot be used across an await
  await step();
  use(static_cast<char*>(memory));
}
[[async]] task<> aggregate() {
  struct Pair {
    Pinned first;
    const int& second;
  };
  Pair pair{Pinned(), await number()}; // error: cannot be moved, and cannot be built before
}

struct Listed {
  Listed() { use(this); }
  ~Listed() {}
  static void use(Listed*);
};
struct Cursor {
  Cursor(); // It may point `next` into `text`.
  char text[8];
  char* next;
};
struct Named {
  Named(); // It may hand `this` to anyone.
  std::string name;
  Cursor* cursor;
};
template <class T> struct Entry {
  T first;
  int second;
};
struct Takes {
  Takes(Listed, int);
};
[[async]] task<> own_addresses() {
  new Entry<Listed>{Listed(), await number()}; // error: may hold its own address
  new Entry<Cursor>{{}, await number()};       // error: may hold its own address
  new Entry<Named>{Named(), await number()};   // error: may hold its own address
  Takes ordered{Listed(), await number()}; // error: may hold its own address
  Takes unordered(Listed(), await number());
}

[[async]] task<> emits() { await emit(1); } // error: returns a 'movenext::stream<T>'

template <class builder> [[async]] task<> hidden_parameter() {
  builder copy; // error: is a member of every state machine
  await step();
}
template task<> hidden_parameter<int>();
