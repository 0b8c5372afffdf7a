// `[[async]]` is a detail of one definition: callers and overrides see only the task.
#include <movenext/async.hpp>

#include <chrono>
#include <cstdio>

using movenext::task;

struct Source {
  virtual ~Source() = default;

  [[async]] virtual task<int> read() {
    await movenext::delay(std::chrono::milliseconds(1));
    return 1;
  }
};

struct Cache : Source {
  task<int> read() override { return movenext::from_result(2); }
};

// With no await it still gets a machine, and its task is finished when the call returns.
[[async]] task<int> answer() { return 42; } // movenext: allow(async-without-await)

[[async]] task<> show(Source &source) { std::printf("read %d\n", await source.read()); }

[[async]] int main() {
  Source slow;
  Cache cached;
  await show(slow);
  await show(cached);
  task<int> ready = answer();
  std::printf("finished at once: %s\n", ready.is_completed() ? "yes" : "no");
  std::printf("answer %d\n", await ready);
}
