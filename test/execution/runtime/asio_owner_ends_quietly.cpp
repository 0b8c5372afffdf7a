// An owner that is destroyed with its socket abandons the read, and nothing is reported. A function
// that does see the abort fails with it like any other.
// REQUIRES: asio
// RUN: %lower_and_run | FileCheck %s
#include <asio.hpp>
#include <movenext/asio.hpp>

#include <cstdio>

using socket_type = asio::local::stream_protocol::socket;

[[async]] movenext::task<> read_one(socket_type& from) {
  char byte;
  await from.async_read_some(asio::buffer(&byte, 1), movenext::use_task);
}

struct session : movenext::async_owner {
  explicit session(asio::io_context& io) : socket(io) {}
  socket_type socket;

  [[async]] void serve() {
    char byte;
    await socket.async_read_some(asio::buffer(&byte, 1), movenext::use_task);
    std::puts("resumed");
  }
};

int main() {
  movenext::set_unobserved_exception_handler([](std::exception_ptr) { std::puts("unobserved"); });
  asio::io_context io;
  socket_type near(io), far(io), peer(io);
  {
    session client(io);
    asio::local::connect_pair(client.socket, peer);
    client.serve();
  }
  io.run();
  std::puts("owner gone");

  asio::local::connect_pair(near, far);
  (void)read_one(near);
  near.close();
  io.restart();
  io.run();
}
// CHECK-NOT: {{.}}
// CHECK:      owner gone
// CHECK-NEXT: unobserved
// CHECK-NOT: {{.}}
