// A function whose context is gone destroys its locals, runs none of its code, and is canceled.
// RUN: %lower_and_run -Wall -Wextra -Werror | FileCheck %s --match-full-lines --implicit-check-not=never
// RUN: %movenext %s --compact --no-fusion -o %t.compact.cpp -- -std=c++17
// RUN: %gxx -O2 -Wall -Wextra -Werror %t.compact.cpp -o %t && %t | FileCheck %s --match-full-lines --implicit-check-not=never
#include <movenext/async.hpp>

#include <cstdio>
#include <memory>
#include <string>

using namespace movenext;

struct Local {
  explicit Local(const char *label) : name(label) {}
  Local(const Local &) = delete;
  ~Local() { std::printf("~%s ", name.c_str()); }

  std::string name;
};

task_source<int> gate;
async_local<std::shared_ptr<int>> ambient;

void never() { std::printf("never "); }
int use(const Local &, int value) { return value; }

[[async]] task<> guarded() {
  const Local outer("outer");
  try {
    const Local inner("inner");
    use(Local("temporary"), await gate.get_task());
    never();
  } catch (...) {
    never();
  }
  [[finally]] {
    never();
    await yield();
  }
}

[[async]] task<> inHandler() {
  try {
    throw std::string(100, 'x');
  } catch (const std::string &) {
    const Local local("handler");
    await gate.get_task();
  }
  never();
}

[[async]] task<std::string> inFinally() {
  { return std::string(100, 'x'); }
  [[finally]] {
    const Local local("finally");
    await gate.get_task();
    never();
  }
}

template <class... Parts> [[async]] task<int> inPack(Parts... parts) {
  return (use(Local(parts), await (*parts == 'b' ? gate.get_task() : from_result(1))) + ...);
}

[[async]] task<int> leaf() {
  const Local local("leaf");
  ambient.set(std::make_shared<int>());
  return await gate.get_task();
}

[[async]] task<> middle() {
  const Local local("middle");
  try {
    await leaf();
  } catch (...) {
  }
  never();
}

[[async]] void detached() { // movenext: allow(async-void-exception)
  const Local local("void");
  await middle();
  never();
}

[[async]] stream<int> numbers() {
  const Local local("producer");
  await emit(await gate.get_task());
  never();
}

[[async]] task<> consumer() {
  const Local local("consumer");
  stream<int> items = numbers();
  await items.next();
  never();
}

// It leaves the loop, so it ends as usual. Its caller does not.
[[async]] task<std::string> leaver() {
  await gate.get_task().configure_await(false);
  std::printf("ended ");
  return std::string(100, 'x');
}

[[async]] task<> leftBehind() {
  const Local local("caller");
  await leaver();
  never();
}

[[async]] task<> visitor(event_loop &loop) {
  const Local local("visitor");
  await switch_to(loop);
  await gate.get_task();
}

// It has no context, so it neither shares its callee's fate nor adopts that loop.
[[async]] task<> host(event_loop &loop) {
  try {
    await visitor(loop);
  } catch (const operation_canceled &) {
    std::printf("caught ");
  }
  std::printf("%s\n", scheduler::current() ? "on a loop" : "with no context");
}

template <class Start> void abandon(Start start) {
  gate = task_source<int>();
  decltype(start()) started;
  event_loop().run([&] { started = start(); });
  gate.set_result(1);
  std::puts(started.status() == task_status::canceled ? "canceled" : "not canceled");
}

int main() {
  abandon(guarded);   // CHECK: ~temporary ~inner ~outer canceled
  abandon(inHandler); // CHECK-NEXT: ~handler canceled
  abandon(inFinally); // CHECK-NEXT: ~finally canceled
  abandon([] { return inPack("a", "b", "c"); }); // CHECK-NEXT: ~b ~a canceled
  abandon(middle);    // CHECK-NEXT: ~leaf ~middle canceled
  abandon([] { return detached(), from_canceled(); }); // CHECK-NEXT: ~leaf ~middle ~void canceled
  abandon(consumer);   // CHECK-NEXT: ~producer ~consumer canceled
  abandon(leftBehind); // CHECK-NEXT: ended ~caller canceled

  for (const bool is_gone : {true, false}) {
    gate = task_source<int>();
    auto loop = std::make_unique<event_loop>();
    task<> hosting = host(*loop);
    const auto pump = [&] { loop->run([&] { return run(*loop, [] {}); }); };
    pump();
    if (is_gone) loop.reset();
    gate.set_result(1);
    if (!is_gone) pump();
    hosting.get();
  }
  // CHECK-NEXT: ~visitor caught with no context
  // CHECK-NEXT: ~visitor with no context
}
