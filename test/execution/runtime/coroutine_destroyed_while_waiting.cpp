// A coroutine that is destroyed while it awaits a task is never resumed, and leaks nothing.
// RUN: %gxx -std=c++20 -fsanitize=address %s -o %t && %t
#include <movenext/coroutine.hpp>
#include <cstdio>
#include <thread>
#include <unistd.h>
struct Owned {
  struct promise_type {
    Owned get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
  std::coroutine_handle<> handle;
};
Owned on_temporary(movenext::task_source<int> s) { co_await s.get_task(); }
Owned on_lvalue(movenext::task<int>& t) { co_await t; }
Owned on_shared(movenext::shared_task<int> t) { co_await t; }
void temporary() {
  movenext::task_source<int> source;
  on_temporary(source).handle.destroy();
  source.set_result(1);
}
void with_async_local() {
  movenext::async_local<int> local;
  local.set(1), temporary(), local.reset();
}
void lvalue() {
  movenext::task_source<int> source;
  auto t = source.get_task();
  on_lvalue(t).handle.destroy();
  source.set_result(1);
}
void shared() {
  movenext::task_source<int> source;
  auto t = source.get_task().share();
  on_shared(t).handle.destroy();
  source.set_result(1);
}
void already_posted() {
  movenext::task_source<int> source;
  movenext::event_loop().run([&] {
    const Owned waiting = on_temporary(source);
    std::thread([&] { source.set_result(1); }).join();
    waiting.handle.destroy();
    return movenext::delay(std::chrono::milliseconds(1));
  });
}
int main() {
  alarm(120);
  for (auto mode : {temporary, with_async_local, lvalue, shared, already_posted}) mode();
  std::puts("ok");
}
