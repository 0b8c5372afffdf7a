// The sections on disposal and streams.
#include <movenext/async.hpp>

#include <cstdio>

using movenext::task;

struct Connection {
  task<> send(const char* text) {
    return movenext::run([text] { std::printf("sent %s\n", text); });
  }
  task<> dispose_async() { return send("goodbye"); }
  ~Connection() { std::puts("destroyed"); }
};

[[async]] task<> greet() {
  Connection connection;
  await connection.send("hello");
}

[[async]] movenext::stream<int> numbers() {
  for (int n = 1;; ++n) await movenext::emit(n);
}

[[async]] task<int> first_number() {
  movenext::stream<int> input = numbers();
  return *await input.next();
}

[[async]] int main() {
  await greet();
  std::printf("first_number: %d\n", await first_number());
}
