// The memory of a burst of tasks goes back to the system, in whatever order they end.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx -O2 %t.cpp -o %t && %t
#include <movenext/async.hpp>

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <random>
#include <utility>
#include <vector>

#include <malloc.h>
#include <unistd.h>

using movenext::task;

long megabytes() {
  malloc_trim(0); // For this test's own vectors.
  long size = 0, resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * getpagesize() >> 20;
}

std::vector<movenext::continuation> parked;
struct Park {
  bool is_completed() const { return false; }
  void on_completed(movenext::continuation next) { parked.push_back(next); }
  void get_result() const {}
};

long sum = 0;
[[async]] task<> add(long a, long b, long c, long d) {
  await Park{};
  sum += a + b + c + d;
}

bool burstEnds(const char *name, void (*burst)()) {
  constexpr long count = 2'000'000;
  sum = 0;
  for (long i = 0; i < count; ++i) add(i, 1, -i, 2).forget();
  const long peak = megabytes();
  burst();
  const long kept = megabytes();
  std::printf("%s: %ld MB, then %ld MB\n", name, peak, kept);
  return sum == 3 * count && peak > 100 && kept < 45;
}

void resumeAll() {
  for (const movenext::continuation next : std::exchange(parked, {})) next();
}

int main() {
  const auto shuffled = [] {
    std::shuffle(parked.begin(), parked.end(), std::minstd_rand(1));
    resumeAll();
  };
  const auto asJobs = [] {
    movenext::thread_pool pool(1);
    movenext::run(pool, [&] {
      std::vector<task<>> jobs;
      for (const movenext::continuation next : std::exchange(parked, {}))
        jobs.push_back(movenext::run(pool, next));
      return movenext::when_all(std::move(jobs));
    }).get();
  };
  return !(burstEnds("in order", resumeAll) && burstEnds("shuffled", shuffled) &&
           burstEnds("as jobs", asJobs));
}
