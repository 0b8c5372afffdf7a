// A function that is woken at any depth of nested resumptions runs, even if its waker then blocks on a std::future.
// RUN: %movenext %s -o %t.cpp -- -std=c++17
// RUN: %gxx %t.cpp -o %t && %t
#include <movenext/async.hpp>
#include <cstdio>
#include <future>
#include <vector>
#include <unistd.h>
using movenext::task;
using namespace std::chrono_literals;
movenext::task_source<> signal_;
std::vector<movenext::task_source<>> gate;
std::future<void> done;
bool ready;
[[async]] task<> finisher(std::promise<void> promise) {
  await signal_.get_task();
  promise.set_value();
}
void innermost() {
  signal_.set_result();
  ready = done.wait_for(0s) == std::future_status::ready;
}
[[async]] task<> stage(std::size_t i) {
  await gate[i].get_task();
  i + 1 < gate.size() ? gate[i + 1].set_result() : innermost();
}
int main() {
  alarm(120);
  for (std::size_t depth = 1; depth <= 40; ++depth) {
    signal_ = movenext::task_source<>(), gate = std::vector<movenext::task_source<>>(depth);
    std::promise<void> promise;
    done = promise.get_future();
    std::vector<task<>> all;
    all.push_back(finisher(std::move(promise)));
    for (std::size_t i = 0; i < depth; ++i) all.push_back(stage(i));
    gate[0].set_result();
    for (task<>& t : all) t.get();
    if (!ready) return std::printf("at depth %zu, the future never became ready\n", depth), 1;
  }
  std::puts("ok");
}
