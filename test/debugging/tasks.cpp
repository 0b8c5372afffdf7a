// async-tasks lists what a hung process or its core file waits for, and nothing that has ended.
//
// REQUIRES: gdb
// RUN: %movenext %s -o %t.cpp
// DEFINE: %{gdb} = gdb -batch -nx -x %source_dir/utils/gdb/async_bt.py
// DEFINE: %{live} = %{gdb} -ex run -ex async-tasks -ex 'generate-core-file %t.core' %t
// DEFINE: %{check} = FileCheck %s --implicit-check-not=chain --implicit-check-not=#
// RUN: %gxx -g %t.cpp -o %t && %{live} | %{check}
// RUN: %clangxx -O2 -g %t.cpp -o %t && %{live} | %{check}
// RUN: %gxx -O2 -g %t.cpp -o %t && %{live} | %{check}
// RUN: %{gdb} -ex 'echo BEGIN\n' -ex async-tasks %t %t.core | sed 1,/BEGIN/d | %{check}
// RUN: rm %t.core

#include <movenext/async.hpp>

#include <csignal>
#include <cstring>
#include <vector>

using namespace movenext;
using namespace std::chrono_literals;

channel<int> jobs(1);
async_local<int> request;
std::vector<continuation> parked;

struct parking {
  bool is_completed() const { return false; }
  void on_completed(continuation next) const { parked.push_back(next); }
  void get_result() const {}
};

// As two saved registers may: the function of one continuation, and zeros inside another frame.
void leave_stray() {
  auto *block = static_cast<char *>(detail::frame_pool::allocate(64, 8));
  parked.emplace_back(parked.back().function(), std::memset(block + 8, 0, 56));
}

[[async]] task<int> take() {
  await yield();
  return *await jobs.receive();
}

struct Worker {
  [[async]] virtual task<> work(int number) {
    if (number % 2) request.set(number);
    await take();
  }
};

[[async]] task<> park() { await parking(); }

[[async]] stream<int> ticks() {
  await emit(1);
  await delay(1h);
}

[[async]] task<> listen() {
  stream<int> input = ticks();
  while (await input.next()) {}
}

[[async]] task<> only_yield() { await yield(); }
[[async]] task<int> only_wait(task<> other) {
  await other;
  return 1;
}

[[async]] task<> churn() {
  std::vector<task<int>> ended;
  for (int count = 0; count < 50; ++count) ended.push_back(only_wait(only_yield()));
  await when_all(std::move(ended));
  task<> resumed = park();
  const continuation next = parked.back();
  parked.pop_back();
  next();
  await resumed;
}

[[async]] task<> serve(Worker &worker) {
  std::vector<task<>> all;
  for (int number = 0; number < 100; ++number) all.push_back(worker.work(number));
  await with_timeout(when_all(std::move(all)), 1h);
}

[[async]] task<> stop_here() {
  await churn();
  leave_stray();
  std::raise(SIGTRAP);
  std::exit(0);
}

[[async]] int main() {
  await churn();
  Worker worker;
  [] [[async]] () -> task<> { await delay(1h); }().forget();
  await when_all(serve(worker), listen(), park(), stop_here());
}

// CHECK:      Running on thread 1:
// CHECK-NEXT:   #0  stop_here at {{.*}}tasks.cpp:{{89|90}}
// CHECK-NEXT:   #1  main at {{.*}}tasks.cpp:97
// CHECK-NEXT: 100 chains:
// CHECK-NEXT:   #0  take at {{.*}}tasks.cpp:41
// CHECK-NEXT:   #1  work at {{.*}}tasks.cpp:47
// CHECK-NEXT:   #2  serve at {{.*}}tasks.cpp:83
// CHECK-NEXT:   #3  main at {{.*}}tasks.cpp:97
// CHECK-NEXT: 1 chain:
// CHECK-NEXT:   #0  lambda at {{.*}}tasks.cpp:96
// CHECK-NEXT: 1 chain:
// CHECK-NEXT:   #0  park at {{.*}}tasks.cpp:51
// CHECK-NEXT:   #1  main at {{.*}}tasks.cpp:97
// CHECK-NEXT: 1 chain:
// CHECK-NEXT:   #0  ticks at {{.*}}tasks.cpp:55
// CHECK-NEXT:   #1  listen at {{.*}}tasks.cpp:60
// CHECK-NEXT:   #2  main at {{.*}}tasks.cpp:97
