// The server of server.hpp, over TCP on loopback. SIGINT or SIGTERM shuts it down.
//
// Usage: kv_server [PORT]
#include "server.hpp"

#include <asio.hpp>
#include <movenext/asio.hpp>

#include <charconv>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <string_view>
#include <utility>

using asio::ip::tcp;
using movenext::cancellation_token;
using movenext::task;
using movenext::use_task;

namespace {

class TcpConnection final : public Connection {
public:
  explicit TcpConnection(tcp::socket socket) : socket_(std::move(socket)) {}

  [[async]] task<std::optional<std::string>> read(cancellation_token token) override {
    constexpr std::size_t longest = std::size_t{64} * 1024;
    try {
      const std::size_t size = await asio::async_read_until(
          socket_, asio::dynamic_buffer(input_, longest), '\n', use_task(token));
      std::string line = input_.substr(0, size - 1);
      input_.erase(0, size);
      if (!line.empty() && line.back() == '\r') line.pop_back();
      return line;
    } catch (const std::system_error &error) {
      if (error.code() != asio::error::eof) throw;
      return std::nullopt;
    }
  }

  [[async]] task<> write(std::string line, cancellation_token token) override {
    line += '\n';
    await asio::async_write(socket_, asio::buffer(line), use_task(token));
  }

private:
  tcp::socket socket_;
  std::string input_;
};

class TcpListener final : public Listener {
public:
  TcpListener(asio::io_context &io, std::uint16_t port)
      : acceptor_(io, {asio::ip::address_v4::loopback(), port}) {}

  std::uint16_t port() const { return acceptor_.local_endpoint().port(); }

  [[async]] task<std::unique_ptr<Connection>> accept(cancellation_token token) override {
    return std::make_unique<TcpConnection>(await acceptor_.async_accept(use_task(token)));
  }

private:
  tcp::acceptor acceptor_;
};

[[async]] task<> serveUntilSignalled(asio::io_context &io, std::uint16_t port) {
  {
    const movenext::cancellation_source stop;
    asio::signal_set signals(io, SIGINT, SIGTERM);
    signals.async_wait([stop](std::error_code, int) { stop.cancel(); });

    Store store;
    TcpListener listener(io, port);
    std::printf("listening on port %u\n", unsigned{listener.port()});
    std::fflush(stdout);
    await serve(store, listener, stop.token());
  }
  [[finally]] { io.stop(); } // The timers of expiring values would keep it running.
}

} // namespace

int main(int argc, char **argv) try {
  const std::string_view text = argc > 1 ? argv[1] : "7379";
  std::uint16_t port = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), port);
  if (argc > 2 || parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) {
    std::fputs("usage: kv_server [PORT], where port 0 means any free one\n", stderr);
    return 2;
  }

  asio::io_context io;
  movenext::asio_scheduler context(io.get_executor());
  task<> server = movenext::run(context, [&] { return serveUntilSignalled(io, port); });
  io.run();
  server.get();
  std::puts("stopped");
} catch (const std::exception &error) {
  std::fprintf(stderr, "kv_server: %s\n", error.what());
  return 1;
}
