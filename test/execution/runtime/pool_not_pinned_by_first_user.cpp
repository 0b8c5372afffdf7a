// The default pool is not confined to one core because its first user was pinned there.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <sched.h>
#include <thread>
#include <unistd.h>
using namespace movenext;

int usable_cores() {
  cpu_set_t set;
  sched_getaffinity(0, sizeof set, &set);
  return CPU_COUNT(&set);
}

[[async]] task<int> cores_of_pool() { return await run(usable_cores); }

int main() {
  alarm(120);
  std::thread([] {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    sched_setaffinity(0, sizeof one, &one);
    cores_of_pool().get();
  }).join();
  const int pool = cores_of_pool().get();
  std::printf("main may use %d cores, the pool %d\n", usable_cores(), pool);
  if (pool != usable_cores()) return 1;
  std::puts("ok");
}
