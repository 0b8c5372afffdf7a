// A stream runs only inside next(), and its [[finally]] runs however it ends.
// RUN: %lower_and_run | FileCheck %s
#include <movenext/async.hpp>

#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>

using movenext::stream;

[[async]] stream<int> numbers(int count) {
  std::puts("started");
  {
    for (int i = 0; i < count; ++i) {
      if (i % 2) await movenext::run([] {});
      await movenext::emit(i);
    }
    throw std::runtime_error("ran out");
  }
  [[finally]] {
    std::puts("cleaning");
    await movenext::yield();
    std::puts("cleaned");
  }
}

[[async]] stream<std::string> spelled(stream<int> input) {
  while (auto item = await input.next())
    await movenext::emit("a number too long for a short string: " + std::to_string(*item));
}

[[async]] stream<std::unique_ptr<int>> swallowing() {
  try {
    await movenext::yield_return(std::make_unique<int>(1));
    std::puts("not reached");
  } catch (...) {
    std::puts("not reached");
  }
}

[[async]] int main() {
  stream<std::string> words = spelled(numbers(2));
  std::puts("made");
  // CHECK: made
  // CHECK-NEXT: started
  try {
    while (auto word = await words.next()) std::puts(word->c_str());
    // CHECK-NEXT: a number too long for a short string: 0
    // CHECK-NEXT: a number too long for a short string: 1
    // CHECK-NEXT: cleaning
    // CHECK-NEXT: cleaned
  } catch (const std::runtime_error &error) {
    std::puts(error.what());
    // CHECK-NEXT: ran out
  }

  stream<int> closed = numbers(9);
  await closed.next();
  await closed.close();
  std::puts("closed");
  // CHECK-NEXT: started
  // CHECK-NEXT: cleaning
  // CHECK-NEXT: cleaned
  // CHECK-NEXT: closed

  await numbers(9).next();
  std::puts("dropped");
  await movenext::yield();
  // CHECK-NEXT: started
  // CHECK-NEXT: cleaning
  // CHECK-NEXT: dropped
  // CHECK-NEXT: cleaned

  const auto first = await swallowing().next();
  std::printf("no handler sees the end: %d\n", **first);
  // CHECK-NEXT: no handler sees the end: 1
}
