// An Asio object may be destroyed straight after the token of its pending operation is cancelled.
// REQUIRES: asio
// RUN: %gxx -fsanitize=address %s -o %t && %t
#include <asio/io_context.hpp>
#include <asio/steady_timer.hpp>
#include <movenext/asio.hpp>
#include <cstdio>
#include <memory>
#include <unistd.h>
struct Connection {
  asio::steady_timer timer;
  movenext::cancellation_source stop;
  explicit Connection(asio::io_context& io) : timer(io, std::chrono::hours(1)) {}
  ~Connection() { stop.cancel(); }
};
int main() {
  alarm(120);
  asio::io_context io;
  auto connection = std::make_unique<Connection>(io);
  movenext::task<> wait = connection->timer.async_wait(movenext::use_task(connection->stop.token()));
  connection.reset();
  io.run();
  if (wait.status() != movenext::task_status::canceled) return std::puts("the wait was not canceled"), 1;
  std::puts("ok");
}
