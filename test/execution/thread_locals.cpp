// A thread_local local is built on each thread that uses it, and a reference that is bound before
// an await stays bound.
// RUN: %lower_and_run -O1 | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <thread>
#include <vector>

using movenext::task;

movenext::continuation parked;
struct Park {
  bool is_completed() const { return false; }
  void on_completed(movenext::continuation next) const { parked = next; }
  int get_result() const { return 0; }
};

thread_local int mark;
int read(const int &place, int) { return place; }

[[async]] task<> f() {
  constexpr int size = 10;
  thread_local std::vector<int> scratch(size), other{1, 2};
  scratch.push_back(1);
  mark = 5;
  const int seen = read(mark, await Park());
  decltype(scratch) copy = scratch;
  const auto count = [] { return other.size(); };
  std::printf("%zu %zu %d %d\n", copy.size(), count(), seen, mark);
}

int main() {
  task<> running = f();
  std::thread(parked).join();
  running.get(); // CHECK: 10 2 5 0
}
