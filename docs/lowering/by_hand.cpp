// A machine written by hand, beside the async function that it imitates.
#include <movenext/async.hpp>

#include <cstdio>
#include <exception>
#include <new>
#include <stdexcept>
#include <string>

using movenext::task;

[[async]] task<int> generated(int base, task<int>& input) { return base + await input; }

// begin: machine
struct adding_machine {
  int state = -1;
  movenext::task_builder<int> builder;
  int base;
  task<int>& input;
  union { // Storage with no object in it yet.
    movenext::awaiter_for<task<int>&> awaiter;
  };

  adding_machine(int first, task<int>& second) : base(first), input(second) {}
  ~adding_machine() {}

  void move_next(movenext::turn<int>& turn) noexcept {
    try {
      if (state == -1) {
        new (&awaiter) movenext::awaiter_for<task<int>&>{input};
        if (!awaiter.is_completed()) {
          state = 0;
          builder.await_on_completed(awaiter, *this, turn);
          return; // The builder now gives the awaiter a continuation.
        }
      } else if (turn.abandons(awaiter)) {
        return;
      }
      state = -1;
      turn.return_value(base + awaiter.get_result()); // This also destroys the awaiter.
    } catch (...) {
      state = -2;
      builder.set_exception(std::current_exception(), turn);
      return;
    }
    state = -2;
    builder.set_result(turn);
  }
};

task<int> by_hand(int base, task<int>& input) {
  return movenext::task_builder<int>::start([base, &input] { return adding_machine(base, input); });
}
// end: machine

std::string observe(task<int> (&add)(int, task<int>&), bool is_late, bool fails) {
  movenext::task_source<int> source;
  task<int> input = source.get_task();
  const auto finish = [&] {
    if (fails)
      source.set_exception(std::make_exception_ptr(std::runtime_error("broken")));
    else
      source.set_result(2);
  };

  if (!is_late) finish();
  task<int> sum = add(40, input);
  const std::string pause = sum.is_completed() ? "does not pause" : "pauses";
  if (is_late) finish();
  try {
    return pause + ", gives " + std::to_string(sum.get());
  } catch (const std::exception& error) {
    return pause + ", throws " + error.what();
  }
}

int main() {
  int differences = 0;
  std::printf("%-32s%s\n", "generated", "by hand");
  for (const bool fails : {false, true})
    for (const bool is_late : {false, true}) {
      const std::string expected = observe(generated, is_late, fails);
      const std::string actual = observe(by_hand, is_late, fails);
      std::printf("%-32s%s\n", expected.c_str(), actual.c_str());
      differences += expected != actual;
    }
  return differences;
}
