// An await in each of `if`, `while`, `try`, `catch` and `[[finally]]`.
#include <movenext/async.hpp>

#include <cstdio>
#include <stdexcept>
#include <string>

using movenext::task;

struct Connection {
  task<bool> open();
  task<int> read();
  task<> report(std::string problem);
  task<> close();

  int remaining = 3;
};

[[async]] task<int> download(Connection &connection) {
  if (!await connection.open()) return -1;
  int total = 0;
  try {
    while (int size = await connection.read()) total += size;
  } catch (const std::runtime_error &error) {
    await connection.report(error.what());
  }
  [[finally]] { await connection.close(); }
  return total;
}

[[async]] task<bool> Connection::open() {
  await movenext::yield();
  std::puts("opened");
  return true;
}

[[async]] task<int> Connection::read() {
  await movenext::yield();
  if (remaining == 0) throw std::runtime_error("connection reset");
  return 100 * remaining--;
}

[[async]] task<> Connection::report(std::string problem) {
  await movenext::yield();
  std::printf("reported: %s\n", problem.c_str());
}

[[async]] task<> Connection::close() {
  await movenext::yield();
  std::puts("closed");
}

[[async]] int main() {
  Connection connection;
  std::printf("%d bytes\n", await download(connection));
}
