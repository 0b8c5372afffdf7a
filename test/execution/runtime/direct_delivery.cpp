// A finishing function hands its outcome straight to a caller that awaits it, and jumps there. That
// must keep the stack bounded, free everything, and be safe across threads, with either builder.
// RUN: %lower_and_run | FileCheck %s
// RUN: %clangxx -O3 %t.lowered.cpp -o %t && %t | FileCheck %s
// RUN: %gxx -O3 -Wall -Wextra -Werror %t.lowered.cpp -o %t && %t | FileCheck %s
// RUN: %gxx -O2 -fsanitize=thread %t.lowered.cpp -o %t && %t | FileCheck %s
// RUN: %movenext %s --compact -o %t.compact.cpp -- -std=c++17
// RUN: %gxx -O1 -fsanitize=address,undefined %t.compact.cpp -o %t && %t | FileCheck %s
#include <movenext/async.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <thread>

using movenext::task;

movenext::async_local<std::shared_ptr<int>> token;
std::uintptr_t lowest, highest;

void noteStack() {
  const auto here = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  lowest = std::min(lowest, here);
  highest = std::max(highest, here);
}

task<int> same(task<int> &from) { return std::move(from); }

[[async]] task<int> plusOne(task<int> before) {
  const int value = await same(before);
  noteStack();
  return value + 1;
}

[[async]] void watch(task<long> signal) { await signal; }

// Waking someone else on the way must not hide the depth.
[[async]] task<int> signalling(task<int> before) {
  movenext::task_source<long> done;
  watch(done.get_task());
  const int value = await std::move(before);
  noteStack();
  done.set_result(1);
  return value + 1;
}

void chain(const char *name, task<int> (*link)(task<int>)) {
  lowest = UINTPTR_MAX, highest = 0;
  const movenext::task_source<int> first;
  task<int> last = first.get_task();
  for (int index = 0; index < 200'000; ++index) last = link(std::move(last));
  first.set_result(0);
  std::printf("%s: %d, %s\n", name, last.get(), highest - lowest < 2'200'000 ? "bounded" : "deep");
}

// These call themselves, and so are not fused.
[[async]] task<short> narrow(int depth) {
  if (depth > 0) return static_cast<short>(await narrow(depth - 1) - 1);
  await movenext::yield();
  return 0;
}

[[async]] task<std::string> text(int depth, bool fails) {
  if (depth > 0) return await text(depth - 1, fails) + "long enough for the heap";
  await movenext::yield();
  if (fails) throw std::runtime_error("failed");
  return "";
}

[[async]] task<> overwrite(bool pauses) {
  token.set(nullptr);
  if (pauses) await movenext::yield();
}

[[async]] task<> leaveAlone(bool pauses) {
  if (pauses) await movenext::yield();
}

[[async]] task<int> fusedCalls(std::shared_ptr<int> value) {
  token.set(std::move(value));
  int sum = 0;
  for (int round = 0; round < 400; ++round) {
    await leaveAlone(round % 2 == 0);
    await overwrite(round % 3 == 0);
    sum += *token.get();
  }
  token.reset();
  return sum;
}

int main() {
  chain("chain", plusOne); // CHECK: chain: 200000, bounded
  chain("signalling", signalling); // CHECK-NEXT: signalling: 200000, bounded
  token.set(std::make_shared<int>());
  chain("with a value", plusOne); // CHECK-NEXT: with a value: 200000, bounded
  chain("both", signalling); // CHECK-NEXT: both: 200000, bounded
  token.reset();

  long sum = 0, failures = 0;
  for (int round = 0; round < 500; ++round) {
    sum += narrow(5).get() + static_cast<long>(text(3, false).get().size());
    try {
      text(3, true).get();
    } catch (const std::runtime_error &) {
      ++failures;
    }
  }
  std::printf("threads: %ld, %ld\n", sum, failures); // CHECK-NEXT: threads: 33500, 500

  auto value = std::make_shared<int>(2);
  const std::weak_ptr<int> watch = value;
  const int total = fusedCalls(std::move(value)).get();
  while (!watch.expired()) std::this_thread::yield(); // A pool thread may still be leaving.
  std::printf("fused: %d\n", total); // CHECK-NEXT: fused: 800
}
