// An HTTP server and a crawler on Asio, in one process, over loopback. The crawler limits its
// concurrency and gives up on a page that is too slow. The server is then made to hold many
// connections at once, and is shut down by cancellation.
//
// Usage: http_crawler [CONNECTIONS]
#include <asio.hpp>
#include <movenext/asio.hpp>
#include <movenext/async.hpp>

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

using asio::ip::tcp;
using movenext::cancellation_token;
using movenext::task;
using movenext::use_task;
using namespace std::chrono_literals;

// Reads a message's head, and leaves whatever came after it in `input`.
[[async]] task<std::string> readHead(tcp::socket &socket, std::string &input,
                                     cancellation_token token) {
  constexpr std::size_t longest = std::size_t{16} * 1024;
  const std::size_t size = await asio::async_read_until(
      socket, asio::dynamic_buffer(input, longest), "\r\n\r\n", use_task(token));
  std::string head = input.substr(0, size);
  input.erase(0, size);
  return head;
}

// Serves a binary tree of pages, /page/1 to /page/63. The first also links to /slow.
class Server {
public:
  explicit Server(asio::io_context &io) : acceptor_(io, {asio::ip::address_v4::loopback(), 0}) {}

  tcp::endpoint address() const { return acceptor_.local_endpoint(); }

  // Runs until `stop` is cancelled, and ends only when every connection has.
  [[async]] task<> serve(cancellation_token stop) {
    movenext::task_group connections(stop);
    try {
      for (;;) {
        tcp::socket socket = await acceptor_.async_accept(use_task(connections.token()));
        connections.add(converse(std::move(socket), connections.token()));
      }
    } catch (const movenext::operation_canceled &) {
      // The way to stop. Leaving the group's scope waits for the connections.
    }
  }

  int open = 0, errors = 0;

private:
  [[async]] task<> converse(tcp::socket socket, cancellation_token token) {
    ++open;
    std::string input;
    try {
      for (;;) {
        const std::string request = await readHead(socket, input, token);
        const std::string response = await respond(pathOf(request), token);
        await asio::async_write(socket, asio::buffer(response), use_task(token));
      }
    } catch (const std::system_error &error) {
      if (error.code() != asio::error::eof) ++errors;
    }
    [[finally]] { --open; }
  }

  static std::string pathOf(const std::string &request) {
    std::string method, path;
    std::istringstream(request) >> method >> path;
    return path;
  }

  [[async]] static task<std::string> respond(std::string path, cancellation_token token) {
    if (path == "/slow") await movenext::delay(1h, token);
    const long page = path.rfind("/page/", 0) == 0 ? std::strtol(&path[6], nullptr, 10) : 0;
    if (page < 1 || page > 63) return "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n";

    std::string body = page == 1 ? "/slow\n" : "/page/1\n";
    if (page < 32)
      for (const long child : {2 * page, 2 * page + 1})
        body += "/page/" + std::to_string(child) + "\n";
    return "HTTP/1.1 200 OK\r\nContent-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
  }

  tcp::acceptor acceptor_;
};

// One request on an open connection. Gives the body.
[[async]] task<std::string> get(tcp::socket &socket, std::string path, cancellation_token token) {
  const std::string request = "GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n";
  await asio::async_write(socket, asio::buffer(request), use_task(token));

  std::string body;
  const std::string head = await readHead(socket, body, token);
  const std::string lengthField = "Content-Length: ";
  const std::size_t field = head.find(lengthField);
  if (head.rfind("HTTP/1.1 200", 0) != 0 || field == std::string::npos)
    throw std::runtime_error("cannot get " + path);
  const std::size_t length = std::stoul(head.substr(field + lengthField.size()));
  if (body.size() < length)
    await asio::async_read(socket, asio::dynamic_buffer(body, length), use_task(token));
  return body;
}

class Crawler {
public:
  Crawler(asio::io_context &io, tcp::endpoint server) : io_(io), server_(std::move(server)) {}

  [[async]] task<> crawl(std::string start) {
    discover(start);
    await visits_.join();
    std::printf("crawled %d pages, at most %d at a time\n", fetched_, mostActive_);
  }

private:
  void discover(const std::string &path) {
    if (seen_.insert(path).second) visits_.add(visit(path));
  }

  [[async]] task<> visit(std::string path) {
    const auto permit = await limit_.acquire(visits_.token());
    mostActive_ = std::max(mostActive_, ++active_);
    try {
      const auto download = [&](cancellation_token deadline) { return fetch(path, deadline); };
      std::istringstream links(await movenext::with_timeout(download, 2s));
      ++fetched_;
      for (std::string link; links >> link;) discover(link);
    } catch (const movenext::timeout_error &) {
      std::printf("gave up on %s\n", path.c_str());
    }
    [[finally]] { --active_; }
  }

  [[async]] task<std::string> fetch(std::string path, cancellation_token deadline) {
    const auto either = movenext::cancellation_source::linked(deadline, visits_.token());
    tcp::socket socket(io_);
    await socket.async_connect(server_, use_task(either.token()));
    return await get(socket, path, either.token());
  }

  asio::io_context &io_;
  tcp::endpoint server_;
  movenext::async_semaphore limit_{8};
  movenext::task_group visits_;
  std::set<std::string> seen_;
  int fetched_ = 0, active_ = 0, mostActive_ = 0;
};

[[async]] task<> openAndGet(tcp::socket &socket, tcp::endpoint server) {
  await socket.async_connect(server, use_task);
  await get(socket, "/page/1", {});
}

// Every function here runs on the one thread of `io`, so nothing needs a lock.
[[async]] task<bool> demonstrate(asio::io_context &io, std::size_t connections) {
  Server server(io);
  const movenext::cancellation_source stop;
  task<> serving = server.serve(stop.token());
  std::vector<tcp::socket> clients;
  {
    Crawler crawler(io, server.address());
    await crawler.crawl("/page/1");

    while (clients.size() < connections) clients.emplace_back(io);
    await movenext::for_each_async(
        clients, 100, [&](tcp::socket &client) { return openAndGet(client, server.address()); });
    // Each answers a second request, so the server holds them all.
    await movenext::for_each_async(clients, connections,
                                   [](tcp::socket &client) { return get(client, "/page/2", {}); });
    std::printf("held %zu connections at once\n", clients.size());
  }
  [[finally]] {
    stop.cancel();
    await serving;
  }
  std::printf("stopped with %d connections open and %d errors\n", server.open, server.errors);
  return server.open == 0 && server.errors == 0;
}

// Both ends of each connection are in this process.
bool allowSockets(std::size_t connections) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::max<rlim_t>(files.rlim_cur, 2 * connections + 200);
  return setrlimit(RLIMIT_NOFILE, &files) == 0;
}

int main(int argc, char **argv) {
  const int requested = argc > 1 ? std::stoi(argv[1]) : 5000;
  const auto connections = static_cast<std::size_t>(requested);
  if (requested <= 0 || !allowSockets(connections)) {
    std::fprintf(stderr, "CONNECTIONS must be above 0, and below half of `ulimit -Hn`\n");
    return 2;
  }

  asio::io_context io;
  movenext::asio_scheduler context(io.get_executor());
  auto busy = asio::make_work_guard(io);
  task<bool> succeeded = movenext::run(context, [&] {
    return demonstrate(io, connections).then([&](task<bool> finished) {
      busy.reset();
      return finished;
    });
  });
  io.run();
  return succeeded.get() ? 0 : 1;
}
