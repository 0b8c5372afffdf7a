// RUN: %verify %s
#include "Inputs/common.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <thread>

void on_click(std::function<void()>);
void on_request(std::function<task<>()>);

void lambdas(std::vector<int>& list) {
  auto a = [] [[async]] () { await step(); }; // warning: [-Wasync-void-lambda]
  // fix: () -> movenext::task<> { await
  auto b = [] [[async]] { await step(); }; // warning: returns no task
  // fix: [[async]] () -> movenext::task<> {
  auto generic = [] [[async]] (auto) { await step(); }; // warning: returns no task
  generic(1);
  auto meant = [] [[async]] () -> void { await yield(); };

  on_click([] [[async]] () -> task<> { await step(); }); // warning: [-Wcallback-drops-task]
  on_click([] { return step(); });                       // warning: drops the task
  auto named = [] [[async]] () -> task<> { await step(); };
  std::function<void()> callback = named; // warning: drops the task
  callback = named;                       // warning: drops the task
  std::vector<std::function<void()>> callbacks;
  callbacks.push_back(named);    // warning: drops the task
  callbacks.emplace_back(named); // warning: drops the task
  std::thread(named).join();     // warning: drops the task
  std::for_each(list.begin(), list.end(), [](int) { return step(); }); // warning: 'for_each' drops

  on_request(named);
  on_click(meant);
  on_click([] { step().forget(); });
}

[[async]] void throws() { // warning: [-Wasync-void-exception]
  await yield();
  throw std::runtime_error("lost"); // note: it is thrown here
}
[[async]] void awaits() { // warning: an exception can escape 'awaits'
  await step();           // note: this await can throw
}
[[async]] void cancellable(cancellation_token token) { await delay(1s, token); } // warning: escape
[[async]] void runs() { await run([] { use(1); }); } // warning: escape
[[async]] void too_narrow() { // warning: escape
  try {
    await step();
  } catch (const std::logic_error&) {
  }
}
[[async]] void rethrows() { // warning: escape
  try {
    await step();
  } catch (...) {
    throw;
  }
}

[[async]] void catches() {
  try {
    await step();
    throw 1;
  } catch (...) {
  }
}
[[async]] void catches_base() try {
  await step();
  throw std::out_of_range("caught");
} catch (const std::exception&) {
}
[[async]] void cannot_fail(scheduler& where) {
  await yield();
  await delay(1s);
  await switch_to(where);
  await run([] { return 1 + 1; });
  auto inner = [] { throw 1; };
}
[[async]] task<> has_task() { await step(); }
