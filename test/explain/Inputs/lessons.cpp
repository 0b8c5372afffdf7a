// A stream, a disposal and exceptions; then thirty lines of output, and more events than are kept.
#include <movenext/async.hpp>

#include <cstdio>

[[async]] movenext::stream<int> numbers() {
  await movenext::yield_return(1);
}

struct Door {
  movenext::task<> dispose_async() { return movenext::completed_task(); }
};

[[async]] movenext::task<int> fails(int kind) {
  Door door;
  for (int i = 0; i < 1; ++i) await movenext::completed_task();
  for (int i = 0; i < 1; ++i) await movenext::completed_task();
  if (kind == 1) {
    std::puts("failing");
    throw kind;
  }
  return kind;
}

[[async]] movenext::task<> lessons() {
  auto input = numbers();
  while (await input.next()) {}
  try {
    await fails(1);
  } catch (int) {
  }
  for (int line = 1; line <= 30; ++line) {
    std::printf("line %d\n", line);
    await movenext::completed_task();
  }
  for (int round = 0; round < 10000; ++round) await movenext::completed_task();
}

int main() {
  lessons().get();
  return 3;
}
