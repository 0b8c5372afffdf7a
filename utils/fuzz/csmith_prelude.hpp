// What csmith_rewrite.py adds to a Csmith program. Every pause really suspends.
#ifndef FUZZ_CSMITH_PRELUDE_HPP
#define FUZZ_CSMITH_PRELUDE_HPP

#include <movenext/gen/lowering.hpp>
#include <movenext/syntax.hpp>
#include <movenext/task.hpp>

#include <cstdio>
#include <cstring>
#include <type_traits>
#include <utility>

#include <csmith.h>

namespace fuzz {

template <class T> using task = movenext::task<std::remove_cv_t<T>>;

inline movenext::continuation parked;

struct pause {
  bool is_completed() const { return false; }
  void on_completed(movenext::continuation next) const { parked = next; }
  void get_result() const {}
};

template <class T> struct later : pause {
  T value;
  T get_result() const { return value; }
};

// `await paused(f)(args)` is `f(args)` followed by a pause, for the functions of Csmith's headers.
template <class Result, class... Parameters> struct paused {
  Result (*function)(Parameters...);
  explicit paused(Result (*wrapped)(Parameters...)) : function(wrapped) {}
  later<Result> operator()(Parameters... arguments) const { return {{}, function(arguments...)}; }
};

// Spoils whatever a paused function left on the stack.
[[gnu::noinline]] inline void scribble() {
  char bytes[4096];
  std::memset(bytes, 0xAB, sizeof bytes);
  asm volatile("" : : "r"(bytes) : "memory");
}

// Resumes the program until it ends, and writes the number of pauses to stderr.
inline int finish(task<int> program) {
  unsigned long long pauses = 0;
  for (; parked; ++pauses) {
    scribble();
    std::exchange(parked, {})();
  }
  std::fprintf(stderr, "%llu\n", pauses);
  return program.is_completed() ? std::move(program).get() : 1;
}

} // namespace fuzz

#endif
