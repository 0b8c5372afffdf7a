// One error neither causes false ones nor hides others.
// RUN: %verify %s -std=c++20
#include "Inputs/common.hpp"

#include <coroutine>
#include <mutex>

struct Job {
  struct promise_type {
    Job get_return_object();
    std::suspend_never initial_suspend();
    std::suspend_never final_suspend() noexcept;
    void return_void();
    void unhandled_exception();
  };
};
template <class Function> task<int> take(Function);

// Clang drops these expressions, with the lambdas in them.
[[async]] task<int> around_coroutine() {
  const int n = co_await take([]() -> Job { // error: 'co_await' cannot be used in an async
    co_await std::suspend_never();
    struct Inner {
      Job run() { co_return; }
    };
    co_return;
  });
  co_return n; // error: 'co_return' cannot be used in an async
}
[[async]] task<> around_plain_lambdas() {
  co_await take([] { // error: 'co_await' cannot be used in an async
    { use(1); } [[finally]] {} // error: [[finally]] can only follow
    await step();              // error: this lambda is not one
  });
  take([]() -> Missing { // error: unknown type name 'Missing'
    co_await std::suspend_never();
    await step(); // error: this lambda is not one
  });
  take([] [[async]] (Missing) -> task<> { // error: unknown type name 'Missing'
    await step();
    co_return; // error: 'co_return' cannot be used in an async
  });
}
Job neighbour() { co_await std::suspend_never(); }

[[async]] task<> misplaced() {
  undeclared(); // error: undeclared identifier
  auto plain = [] { { use(1); } [[finally]] {} }; // error: [[finally]] can only follow
  [[finally]] {}                                  // error: must follow a try statement
  if (chance()) {} [[finally]] {}                 // error: must follow a try statement
  struct Local {
    int member = await number(); // error: only be used in the body of an async function
  };
  try {
    await step();
  } catch (Missing&) { // error: unknown type name 'Missing'
  } [[finally]] {
    use(1);
  }
}
[[async]] task<> stray() {
  void declared(decltype(await number())); // error: only be used in the body
  undeclared();                            // error: undeclared identifier
  await step();
}
void same_line() { use(await number()), undeclared(); } // error: is not one // error: undeclared

// Each of these is one mistake.
[[async]] task<int> Absent::method() { return await number(); } // error: undeclared identifier
task<int> late_attribute() [[async]] { return await number(); } // error: belongs in front
[[async]] auto on_variable = []() -> task<int> { return await number(); }; // error: belongs in front
async task<int> bare() { // error: write [[async]]
  return await number();
}
;

struct Spoilt {
  Missing member; // error: unknown type name 'Missing'
};
Missing lost(); // error: unknown type name 'Missing'
[[async]] task<Spoilt> uses_spoilt(Spoilt value) {
  Spoilt local;
  await step();
  return value;
}
[[async]] task<> awaits_lost() {
  { await lost(); } [[finally]] {}
}
[[async]] task<> loses_initialiser() { std::string texts[2]{lost(), std::to_string(await number())}; }
struct Misread {
  [[async]] task<> method() overide { await step(); } // error: expected ';'
};
[[async]] task<> returns_lost() { return await undeclared(); } // error: undeclared identifier
[[async]] task<> loses_condition() {
  if (await step(); undeclared == 1) await step(); // error: undeclared identifier
}
[[async]] task<> count(int& total) {
  await step();
  ++total;
}
[[async]] task<> loses_uses(int total, std::mutex& mutex) {
  auto counting = count(total);
  std::unique_lock lock(mutex);
  lock.unlock(1); // error: too many arguments
  await step();
  Missing result = await counting; // error: unknown type name 'Missing'
}

// What only the lowering finds, in a function with no other error and in one with several.
struct Pinned {
  Pinned();
  Pinned(Pinned&&) = delete;
};
struct Pair {
  Pinned first;
  const int& second;
};
[[async]] task<> alone(int n) {
  char buffer[n]; // error: variable-length array cannot live across an await
  await step();
  use(buffer);
}
[[async]] task<> together(int n, Pinned) { // error: take it by reference
  undeclared();                       // error: undeclared identifier
  await undeclared();                 // error: undeclared identifier
  await 1;                            // error: 'int' is not awaitable
  co_await step();                    // error: 'co_await' cannot be used
  static int once = await number();   // error: static or thread_local
  { await step(); } [[finally]] { return; } // error: cannot leave a [[finally]] block
  char buffer[n];                     // error: variable-length array cannot live across an await
  Pair pair{Pinned(), await number()}; // error: cannot be moved, and cannot be built before
  use(buffer);
}
template <class builder> [[async]] task<> hidden_parameter() {
  undeclared(); // error: undeclared identifier
  builder copy; // error: is a member of every state machine
  await step();
}
template task<> hidden_parameter<int>();

// The warnings go on too.
[[async]] task<> pointless() {} // warning: has no await
[[async]] task<> dangles(int total) {
  undeclared(); // error: undeclared identifier
  await with_timeout(count(total), 1ms); // error: can go on using 'total'
}

// Nothing else in this function says what is wrong with it.
struct Odd {};
struct OddBuilder {};
template <> struct movenext::builder_traits<Odd> {
  using builder = OddBuilder;
};
[[async]] Odd odd() { // error: this async function is not valid
  await step();
  return;
}
