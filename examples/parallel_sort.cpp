// A merge sort that uses every core. Each half is a job that an idle thread may steal, and that
// otherwise runs where it is awaited.
#include <movenext/async.hpp>

#include <algorithm>
#include <cstdio>
#include <random>
#include <vector>

using movenext::task;

[[async]] task<> merge_sort(int *first, int *last) {
  if (last - first <= 1000) {
    std::sort(first, last);
    return;
  }
  int *const middle = first + (last - first) / 2;
  await movenext::when_all(movenext::run([=] { return merge_sort(first, middle); }),
                           movenext::run([=] { return merge_sort(middle, last); }));
  std::inplace_merge(first, middle, last);
}

[[async]] int main() {
  std::vector<int> numbers(200'000);
  std::generate(numbers.begin(), numbers.end(),
                [engine = std::minstd_rand(std::random_device()())]() mutable {
                  return static_cast<int>(engine());
                });

  // Called directly, the sort would come back to this thread's event loop for each of its merges.
  await movenext::run([&] { return merge_sort(numbers.data(), numbers.data() + numbers.size()); });

  std::printf("sorted %zu numbers on %zu threads\n", numbers.size(),
              movenext::default_pool().size());
  return std::is_sorted(numbers.begin(), numbers.end()) ? 0 : 1;
}
