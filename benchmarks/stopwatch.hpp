// The jobs of features.cpp and features_asio.cpp, and their sizes.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>

inline constexpr int many = 50'000, some = 2'000, few = 100;
inline constexpr std::chrono::milliseconds pause_length{1};
inline constexpr std::chrono::microseconds short_pause{200};
inline constexpr std::chrono::hours an_hour{1};

// `job(count)` returns how many operations it saw through.
template <class Job> void time_job(const char *name, int count, Job job) {
  using Clock = std::chrono::steady_clock;
  Clock::duration best = Clock::duration::max();
  for (int repetition = 0; repetition < 3; ++repetition) {
    const auto begin = Clock::now();
    if (job(count) != count) std::abort();
    best = std::min(best, Clock::now() - begin);
  }
  std::printf("%s %.2f ns\n", name, std::chrono::duration<double, std::nano>(best).count() / count);
}
