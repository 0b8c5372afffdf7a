// Times a workload, checks its result, and prints `name value unit`. A time is the minimum over
// many short repetitions.
#pragma once

#include "dialect.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <utility>

inline void check(const char *name, const char *what, long actual, long expected) {
  if (actual == expected) return;
  std::fprintf(stderr, "%s: %s is %ld, expected %ld\n", name, what, actual, expected);
  std::exit(EXIT_FAILURE);
}

// Resumes whatever is parked, and returns how many suspensions that took.
inline long resume_parked() {
  long resumed = static_cast<long>(parked_list.size());
  for (auto &continuation : parked_list) continuation();
  parked_list.clear();
  for (; parked; ++resumed) std::exchange(parked, {})();
  return resumed;
}

struct Workload {
  const char *name;
  Task<long> (*root)(long);
  long argument;
  long operations; // Per repetition, as are the next two.
  long suspensions;
  long checksum;
  int repetitions;
};

inline void measure(const Workload &workload) {
  using Clock = std::chrono::steady_clock;
  const volatile long argument = workload.argument;
  double best = std::numeric_limits<double>::infinity();
  for (int i = 0; i < workload.repetitions; ++i) {
    const auto begin = Clock::now();
    Started root{workload.root(argument)};
    const long suspensions = resume_parked();
    const long checksum = root.result();
    best = std::min(best, std::chrono::duration<double, std::nano>(Clock::now() - begin).count());
    check(workload.name, "suspension count", suspensions, workload.suspensions);
    check(workload.name, "checksum", checksum, workload.checksum);
  }
  std::printf("%s %.2f ns\n", workload.name, best / static_cast<double>(workload.operations));
}

// The sum of i + offset over 0 <= i < count.
inline long series(long count, long offset) { return count * (count - 1) / 2 + count * offset; }
