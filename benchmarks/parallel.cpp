// Fork-join and contention on the default pool. parallel_tbb.cpp does the same work on oneTBB.
#include "parallel.hpp"

#include <movenext/async.hpp>

#include <numeric>

using movenext::task;

[[async]] task<long> sum_of(std::vector<task<long>> parts) {
  const std::vector<long> values = await movenext::when_all(std::move(parts));
  return std::accumulate(values.begin(), values.end(), 0L);
}

[[async]] task<long> fib(long n) {
  if (n < 2) return n;
  task<long> left = movenext::run([n] { return fib(n - 1); });
  const long right = await fib(n - 2);
  return await std::move(left) + right;
}

// A tree with ten children to a node, whose leaves give their own number.
[[async]] task<long> skynet(long first, long leaves) {
  if (leaves == 1) return first;
  std::vector<task<long>> children;
  children.reserve(10);
  for (long i = 0; i < 10; ++i)
    children.push_back(movenext::run([=] { return skynet(first + i * leaves / 10, leaves / 10); }));
  long sum = 0;
  for (const long part : await movenext::when_all(std::move(children))) sum += part;
  return sum;
}

[[async]] task<long> queens(Board board, int row, int size) {
  if (row == size) return 1;
  std::vector<task<long>> children;
  for (int column = 0; column < size; ++column) {
    if (!is_safe(board, row, column)) continue;
    board[row] = static_cast<char>(column);
    children.push_back(movenext::run([=] { return queens(board, row + 1, size); }));
  }
  long sum = 0;
  for (const long part : await movenext::when_all(std::move(children))) sum += part;
  return sum;
}

// It awaits its children oldest first, which is the wrong way round for a deque.
[[async]] task<long> tree(std::uint64_t node) {
  const int count = children_of(node);
  std::vector<task<long>> children;
  children.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i)
    children.push_back(movenext::run([=] { return tree(child_of(node, i)); }));
  long size = 1;
  for (task<long> &child : children) size += await child;
  return size;
}

[[async]] task<> quicksort(long *first, long *last) {
  if (last - first <= sorted_at_once) {
    std::sort(first, last);
    return;
  }
  long *const middle = split_unevenly(first, last);
  await movenext::when_all(movenext::run([=] { return quicksort(first, middle); }),
                           movenext::run([=] { return quicksort(middle, last); }));
}

[[async]] task<long> sort(long count) {
  std::vector<long> values = shuffled(count);
  await quicksort(values.data(), values.data() + count);
  return std::is_sorted(values.begin(), values.end());
}

task<long> flat(long count) {
  std::vector<task<long>> items;
  for (long i = 0; i < count; ++i) items.push_back(movenext::run([i] { return uneven_item(i); }));
  return sum_of(std::move(items));
}

template <class Function> task<long> contend(long count, Function function) {
  std::vector<task<long>> all;
  for (long i = 0; i < count; ++i) all.push_back(movenext::run(function));
  return sum_of(std::move(all));
}

[[async]] task<long> produce(movenext::channel<long> &pipe, long count) {
  for (long i = 0; i < count; ++i) await pipe.send(i);
  return 0;
}

[[async]] task<long> consume(movenext::channel<long> &pipe, bool works) {
  long sum = 0;
  while (const auto item = await pipe.receive()) sum += works ? crunch(*item) : *item;
  return sum;
}

[[async]] task<long> channel(long count, std::size_t capacity, bool works) {
  movenext::channel<long> pipe(capacity);
  task<long> sum = contend(2, [&] { return consume(pipe, works); });
  await contend(2, [&] { return produce(pipe, count / 2); });
  pipe.close();
  return await sum;
}

[[async]] task<long> take_turns(movenext::async_mutex &mutex, long &total, long count, bool works) {
  for (long i = 0; i < count; ++i) {
    const long amount = works ? crunch(i) : 1;
    const auto guard = await mutex.lock();
    total += amount;
  }
  return 0;
}

[[async]] task<long> mutex(long count, bool works) {
  movenext::async_mutex shared;
  long total = 0;
  await contend(contenders, [&] { return take_turns(shared, total, count / contenders, works); });
  return total;
}

[[async]] task<long> use_permits(movenext::async_semaphore &permits, long count) {
  long sum = 0;
  for (long i = 0; i < count; ++i) {
    const auto permit = await permits.acquire();
    sum += i;
  }
  return sum;
}

[[async]] task<long> semaphore(long count) {
  movenext::async_semaphore permits(2);
  return await contend(contenders, [&] { return use_permits(permits, count / contenders); });
}

template <auto Start> long on_pool(long size) {
  return movenext::run([size] { return Start(size); }).get();
}

int main(int count, char **arguments) {
  return run_one(
      count, arguments,
      {{"fib", on_pool<fib>},
       {"skynet", on_pool<[](long size) { return skynet(0, size); }>},
       {"queens", on_pool<[](long size) { return queens({}, 0, static_cast<int>(size)); }>},
       {"tree", on_pool<[](long) { return tree(0); }>},
       {"sort", on_pool<sort>},
       {"flat", on_pool<flat>},
       {"channel", on_pool<[](long size) { return channel(size, SIZE_MAX, false); }>},
       {"pipeline", on_pool<[](long size) { return channel(size, 64, true); }>},
       {"mutex", on_pool<[](long size) { return mutex(size, false); }>},
       {"mutex_with_work", on_pool<[](long size) { return mutex(size, true); }>},
       {"semaphore", on_pool<semaphore>}});
}
