// The work of parallel.cpp on oneTBB. Where that has to block, it does so on threads of its own.
#include "parallel.hpp"

#include <oneapi/tbb/concurrent_queue.h>
#include <oneapi/tbb/mutex.h>
#include <oneapi/tbb/task_group.h>

#include <future>
#include <mutex>
#include <numeric>
#include <semaphore.h>

namespace {

template <class Parts> long sum_of(const Parts &parts) {
  return std::accumulate(parts.begin(), parts.end(), 0L);
}

long fib(long n) {
  if (n < 2) return n;
  long left = 0;
  tbb::task_group group;
  group.run([&] { left = fib(n - 1); });
  const long right = fib(n - 2);
  group.wait();
  return left + right;
}

long skynet(long first, long leaves) {
  if (leaves == 1) return first;
  std::array<long, 10> parts;
  tbb::task_group group;
  for (long i = 0; i < 10; ++i)
    group.run([=, &parts] { parts[i] = skynet(first + i * leaves / 10, leaves / 10); });
  group.wait();
  return sum_of(parts);
}

long queens(Board board, int row, int size) {
  if (row == size) return 1;
  std::array<long, 16> parts{};
  tbb::task_group group;
  for (int column = 0; column < size; ++column) {
    if (!is_safe(board, row, column)) continue;
    board[row] = static_cast<char>(column);
    group.run([=, &parts] { parts[column] = queens(board, row + 1, size); });
  }
  group.wait();
  return sum_of(parts);
}

long tree(std::uint64_t node) {
  const int count = children_of(node);
  if (count == 0) return 1;
  std::vector<long> parts(count);
  tbb::task_group group;
  for (int i = 0; i < count; ++i) group.run([=, &parts] { parts[i] = tree(child_of(node, i)); });
  group.wait();
  return 1 + sum_of(parts);
}

void quicksort(long *first, long *last) {
  if (last - first <= sorted_at_once) return std::sort(first, last);
  long *const middle = split_unevenly(first, last);
  tbb::task_group group;
  group.run([=] { quicksort(first, middle); });
  group.run([=] { quicksort(middle, last); });
  group.wait();
}

long sort(long count) {
  std::vector<long> values = shuffled(count);
  quicksort(values.data(), values.data() + count);
  return std::is_sorted(values.begin(), values.end());
}

// Calls `function(i)` for each i below `count`, as a task of its own.
template <class Function> long sum_over(long count, Function function) {
  std::vector<long> parts(count);
  tbb::task_group group;
  for (long i = 0; i < count; ++i) group.run([&, i] { parts[i] = function(i); });
  group.wait();
  return sum_of(parts);
}

long channel(long count, std::ptrdiff_t capacity, bool works) {
  tbb::concurrent_bounded_queue<long> pipe;
  if (capacity > 0) pipe.set_capacity(capacity);
  const auto consume = [&] {
    long sum = 0;
    for (long item; pipe.pop(item), item >= 0;) sum += works ? crunch(item) : item;
    return sum;
  };
  const auto produce = [&] {
    for (long i = 0; i < count / 2; ++i) pipe.push(i);
  };
  auto a = std::async(std::launch::async, consume), b = std::async(std::launch::async, consume);
  auto other = std::async(std::launch::async, produce);
  produce();
  other.get();
  pipe.push(-1), pipe.push(-1);
  return a.get() + b.get();
}

long mutex(long count, bool works) {
  tbb::mutex shared;
  long total = 0;
  sum_over(contenders, [&](long) {
    for (long i = 0; i < count / contenders; ++i) {
      const long amount = works ? crunch(i) : 1;
      const std::lock_guard guard(shared);
      total += amount;
    }
    return 0L;
  });
  return total;
}

// oneTBB has no semaphore.
long semaphore(long count) {
  sem_t permits;
  sem_init(&permits, 0, 2);
  return sum_over(contenders, [&](long) {
    long sum = 0;
    for (long i = 0; i < count / contenders; ++i) {
      sem_wait(&permits);
      sum += i;
      sem_post(&permits);
    }
    return sum;
  });
}

} // namespace

int main(int count, char **arguments) {
  return run_one(count, arguments,
                 {{"fib", fib},
                  {"skynet", [](long size) { return skynet(0, size); }},
                  {"queens", [](long size) { return queens({}, 0, static_cast<int>(size)); }},
                  {"tree", [](long) { return tree(0); }},
                  {"sort", sort},
                  {"flat", [](long size) { return sum_over(size, uneven_item); }},
                  {"channel", [](long size) { return channel(size, 0, false); }},
                  {"pipeline", [](long size) { return channel(size, 64, true); }},
                  {"mutex", [](long size) { return mutex(size, false); }},
                  {"mutex_with_work", [](long size) { return mutex(size, true); }},
                  {"semaphore", semaphore}});
}
