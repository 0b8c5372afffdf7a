// GCC takes a machine's fields for const in a const member function or a lambda, and a closure that
// outlasts an await has a type that is made from them.
//
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx -Wall -Wextra -Werror %t.cpp -o %t && %t
// RUN: %clangxx -Wall -Wextra -Werror -fsyntax-only %t.cpp
#include <movenext/async.hpp>

using movenext::run, movenext::task;

struct Tree {
  [[async]] task<int> inMember() const {
    return await run([this] { return value; });
  }
  [[async]] task<int> ofCopy() const {
    return await run([*this] { return value; });
  }
  [[async]] task<int> byDefault() const {
    return await run([&] { return value; }) + await run([=] { return value; });
  }
  task<int> inLambda() {
    return [this] [[async]] () -> task<int> { return await run([this] { return ++value; }); }();
  }
  task<int> inLambdaWithCopy() const {
    return [*this] [[async]] () -> task<int> { return await run([this] { return value; }); }();
  }
  task<int> ofCapture(int step) const {
    return [step] [[async]] () -> task<int> { return await run([&step] { return step; }); }();
  }
  task<int> ofMutableCapture(int step) const {
    return [step] [[async]] () mutable -> task<int> {
      return await run([&step] { return ++step; });
    }();
  }
  task<int> ofReference(int &step) const {
    return [&step] [[async]] () -> task<int> { return await run([&step] { return ++step; }); }();
  }

  int value = 1;
};

int main() {
  Tree tree;
  int step = 5;
  return !(tree.byDefault().get() == 2 && tree.inMember().get() == 1 && tree.ofCopy().get() == 1 &&
           tree.inLambda().get() == 2 && tree.inLambdaWithCopy().get() == 2 &&
           tree.ofCapture(3).get() == 3 && tree.ofMutableCapture(3).get() == 4 &&
           tree.ofReference(step).get() == 6);
}
