// An async void function runs until its first pause, and then its caller goes on.
#include <movenext/async.hpp>

#include <cstdio>

[[async]] void count(int limit, movenext::task_source<> done) {
  std::puts("count: started");
  const int primes = await movenext::run([limit] {
    int found = 0;
    for (int n = 2; n < limit; ++n) {
      int divisor = 2;
      while (n % divisor != 0) ++divisor;
      found += divisor == n;
    }
    return found;
  });
  std::printf("count: %d primes\n", primes);
  done.set_result();
}

[[async]] int main() {
  movenext::task_source<> done;
  count(20000, done);
  std::puts("main: going on");
  await done.get_task();
  std::puts("main: done");
}
