// RUN: %verify %s
#include "Inputs/common.hpp"

struct NoCallback {
  bool is_completed();
  int get_result();
};
struct OnlyResult {
  int get_result();
};
struct Indirect {
  NoCallback get_awaiter();
};
struct Foreign {};
template <> struct movenext::awaitable_traits<Foreign> {
  static OnlyResult get_awaiter(Foreign);
};
struct Awaiter {
  bool is_completed();
  void on_completed(continuation);
  void get_result();
};
struct Hidden {
  bool is_completed();
  void on_completed(continuation);

private:
  void get_result();
};
struct Bits {
  Bits operator~();
};
enum Flag { on };
void nothing();

[[async]] task<> classes(const Awaiter& fixed, const task<>& started) {
  await NoCallback{};  // error: 'NoCallback' is not awaitable: it has no member 'on_completed'
  await OnlyResult{};  // error: it has no member 'is_completed' or 'on_completed'
  await Indirect{};    // error: returns 'NoCallback', which has no member 'on_completed'
  await Foreign{};     // error: returns 'OnlyResult', which has no member 'is_completed'
  await Hidden{};      // error: 'get_result' that is not public
  await fixed;         // error: 'is_completed' that is not const
  await started;       // error: drop the 'const'
  await std::string(); // error: has neither 'get_awaiter' nor
  await Awaiter{};
}

[[async]] task<> others(task<>* pointer) {
  await 1.5;       // error: 'double' is not awaitable
  await nothing(); // error: make the callee return a 'task<>'
  await number;    // error: it is a function; call it
  await pointer;   // error: add a '*'
}

// These have a complement of their own.
[[async]] task<> complemented() {
  await 3;              // error: 'int' is not awaitable
  await on;             // error: 'Flag' is not awaitable
  await Bits{};         // error: 'Bits' is not awaitable
  await await number(); // error: 'int' is not awaitable
  use(~3);
  ~Awaiter{}; // error: invalid argument type 'Awaiter'
}

struct Anything {
  template <class T> operator T&();
};
void overloaded(int);
void overloaded(long);
[[async]] task<> without_one_type() {
  await Anything{}; // error: is not awaitable
  await overloaded; // error: is not awaitable
}

template <class T> [[async]] task<> generic(T value) {
  await value; // error: 'double' is not awaitable
}
auto good = generic(Awaiter{});
auto bad = generic(1.5); // note: instantiation
