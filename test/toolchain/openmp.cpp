// OpenMP's pragmas pass through, and their clauses may name what has become a field.
//
// RUN: %with_gcc(-fopenmp -O1 -Wall -Wextra -Wshadow -Werror) | FileCheck %s
// RUN: not %movenext %s -- -fopenmp -DAWAITS 2>&1 | grep 'pragma governs cannot await'
#include <movenext/async.hpp>

#include <cstdio>
#include <omp.h>
#include <vector>

#define OMP(words) _Pragma(#words)

struct Totals {
  long total = 0;
  int workers = 2;

  [[async]] movenext::task<> add(std::vector<int> values) {
    await movenext::yield();
#pragma omp parallel for reduction(+ : total) num_threads(workers)
    for (int value : values) total += value;
  }
};

[[async]] int main() {
  int threads = 0, sum = 0, index = 0, copied = 1;
  const int wanted = omp_get_max_threads() > 0 ? 3 : 0;
  await movenext::yield();
#pragma omp parallel num_threads(wanted) default(none) \
    shared(threads)
  {
#pragma omp atomic
    ++threads;
#pragma omp barrier
  }
  if (threads) OMP(omp parallel for reduction(+ : sum) lastprivate(index))
    for (index = 0; index < 1000; ++index) sum += index;
#pragma omp task
  copied = 2;
#pragma omp taskwait
  await movenext::yield();
  std::printf("%d %d %d %d\n", threads, sum, index, copied);
  // CHECK: 3 499500 1000 1

  Totals totals;
  await totals.add(std::vector<int>(100000, 2));
  std::printf("%ld\n", totals.total);
  // CHECK-NEXT: 200000
#ifdef AWAITS
#pragma omp parallel
  await movenext::yield();
#endif
}
