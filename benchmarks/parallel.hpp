// What parallel.cpp and parallel_tbb.cpp share: the work between the forks, and the timing.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string_view>
#include <vector>

inline std::uint64_t mix(std::uint64_t value, int rounds = 1) {
  for (; rounds > 0; --rounds) {
    value = (value ^ value >> 31) * 0x9e3779b97f4a7c15 + 1;
    value ^= value >> 29;
  }
  return value;
}

// About two microseconds of work.
inline long crunch(long item) {
  return static_cast<long>(mix(static_cast<std::uint64_t>(item), 1000) % 1000);
}

using Board = std::array<char, 16>;

inline bool is_safe(const Board &board, int row, int column) {
  for (int above = 0; above < row; ++above)
    if (board[above] == column || std::abs(board[above] - column) == row - above) return false;
  return true;
}

// A random tree, as in Unbalanced Tree Search: nearly every subtree is tiny, and a few are huge.
inline int children_of(std::uint64_t node) {
  return node == 0 ? 2000 : mix(node, 20) % 100'000 < 24'990 ? 4 : 0;
}
inline std::uint64_t child_of(std::uint64_t node, int number) {
  return mix(node * 4001 + static_cast<std::uint64_t>(number) + 1, 2) | 1;
}

// A quicksort whose pivots leave about an eighth on one side.
inline constexpr long sorted_at_once = 200;

inline long *split_unevenly(long *first, long *last) {
  std::array<long, 7> sample;
  std::copy_n(first, sample.size(), sample.begin());
  const long pivot = *std::min_element(sample.begin(), sample.end());
  return std::partition(first, last, [pivot](long value) { return value <= pivot; });
}

inline std::vector<long> shuffled(long count) {
  std::vector<long> values;
  for (long i = 0; i < count; ++i)
    values.push_back(static_cast<long>(mix(static_cast<std::uint64_t>(i), 2) >> 1));
  return values;
}

// One item of a flat loop. Every thousandth takes as long as all the others.
inline long uneven_item(long item) {
  return static_cast<long>(mix(static_cast<std::uint64_t>(item), item % 1000 == 0 ? 100'000 : 100) %
                           1000);
}

inline constexpr long contenders = 4;

struct Workload {
  std::string_view name;
  long (*run)(long size);
};

// Runs the workload that the arguments name, and prints its result and its time.
inline int run_one(int count, char **arguments, std::initializer_list<Workload> workloads) {
  for (const Workload &workload : workloads) {
    if (count != 3 || workload.name != arguments[1]) continue;
    const auto start = std::chrono::steady_clock::now();
    const long result = workload.run(std::atol(arguments[2]));
    const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
    std::printf("result %ld -\ntime %.2f ms\n", result, took.count());
    return EXIT_SUCCESS;
  }
  std::fprintf(stderr, "usage: %s WORKLOAD SIZE\n", arguments[0]);
  return EXIT_FAILURE;
}
