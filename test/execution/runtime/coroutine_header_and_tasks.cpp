// With <movenext/coroutine.hpp>, a kind of task may be awaited before any coroutine has used it.
// RUN: %movenext %s -o %t.cpp -- -std=c++20
// RUN: %gxx -std=c++20 -Wall -Wextra -Werror %t.cpp -o %t && %t
// RUN: %clangxx -std=c++20 -Wall -Wextra -Werror %t.cpp -o %t && %t
#include <movenext/coroutine.hpp>

[[async]] int main() {
  movenext::async_mutex mutex;
  movenext::channel<int> items(1);
  const auto guard = await mutex.lock();
  movenext::task<> sent = items.send(7);
  await sent;
  return await items.receive() == 7 ? 0 : 1;
}
