// RUN: %verify %s
// RUN: %verify %s -std=c++20
#include "Inputs/common.hpp"

#include <memory>
#include <string>

[[async]] task<int> wrong_type() {
  await step();
  return "text"; // error: cannot initialize the result of type 'int'
}
[[async]] task<int> no_value() {
  await step();
  return; // error: must return a value
}
[[async]] task<> some_value() {
  await step();
  return 1; // error: cannot return a value
}
[[async]] stream<int> stream_value() {
  await emit(1);
  return 2; // error: a stream cannot return a value
}
[[async]] task<std::unique_ptr<int>> copy(std::unique_ptr<int>& held) {
  await step();
  return held; // error: deleted constructor
}

task<int> unmarked(bool early) {
  if (early) return 1;
  return await number(); // error: 'unmarked' is not one
}
task<int> unmarked_without_await() { // note: mark it
  return 1; // error: only an async function can return its task's result
}

task<std::string> name();
[[async]] task<int> forgotten() {
  int n = number();      // error: missing 'await' // fix: int n = await number();
  use(number() + 1);     // error: missing 'await' // note: invalid operands
  std::string text;
  text += name();        // error: missing 'await' // fix: text += await name();
  text.append(name());   // error: missing 'await' // fix: text.append(await name());
  n = number();          // error: missing 'await'
  text.append(text, text); // error: no matching member function
  await number().digits; // error: no member named 'digits' // note: (await task).member
  return number();       // error: missing 'await' // fix: return await number();
}

[[async]] task<> result_type() {
  std::vector<int>* list = await number(); // error: with an rvalue of type 'int'
  await;                                   // error: it needs an operand
}
void as_name() {
  int await = 1; // error: cannot be a name
}
struct Names {
  int await;    // error: cannot be a name
  void await(); // error: cannot be a name
};
void parameter(int await); // error: cannot be a name
[[async]] task<> member(std::string text) {
  use(text.await); // error: cannot be a name
}

[[async]] task<> csharp() {
  try {
    await step();
  } catch (...) {
  } finally { // error: write [[finally]] // fix: } [[finally]] {
  }
}
async task<> unbracketed(); // error: write [[async]] // fix: [[async]] task<> unbracketed

// The other checks go on after an error in plain C++.
[[async]] task<> mixed() {
  undeclared(); // error: undeclared identifier
  step();       // warning: not awaited
  step(), undeclared(); // error: undeclared identifier
  await step();
}
