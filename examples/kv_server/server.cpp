#include "server.hpp"

#include <charconv>
#include <sstream>
#include <system_error>
#include <utility>

using movenext::cancellation_token;
using movenext::task;
using namespace std::chrono_literals;

namespace {

std::optional<std::chrono::seconds> parseSeconds(const std::string &text) {
  unsigned count = 0;
  const char *const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, count);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return std::chrono::seconds(count);
}

std::string quote(const std::optional<std::string> &value) {
  return value ? "VALUE " + *value : "NIL";
}

[[async]] task<std::string> answer(Store &store, std::string request, cancellation_token stop) {
  std::string command, key, rest;
  std::getline(std::istringstream(request) >> command >> key >> std::ws, rest);
  const auto seconds = parseSeconds(rest);

  if (command == "GET" && !key.empty() && rest.empty()) return quote(store.get(key));
  if (command == "EXPIRE" && seconds) return store.expire(key, *seconds) ? "OK" : "NIL";
  if (command == "POP" && seconds) return quote(await store.pop(key, *seconds, stop));
  if (command == "SET" && !rest.empty())
    store.set(key, rest);
  else if (command == "PUSH" && !rest.empty())
    store.push(key, rest);
  else
    return "ERROR bad request";
  return "OK";
}

// Stopping does not interrupt a reply, but a client that will not read it has only so long.
[[async]] task<> reply(Connection &client, std::string line) {
  try {
    await movenext::with_timeout([&](auto token) { return client.write(line, token); }, writeLimit);
  } catch (const movenext::timeout_error &) {
    throw std::system_error(std::make_error_code(std::errc::timed_out));
  }
}

[[async]] task<> converse(Store &store, Connection &client, cancellation_token stop) {
  const auto read = [&](auto token) { return client.read(token); };
  try {
    while (const auto request = await movenext::with_timeout(read, idleLimit, stop))
      await reply(client, await answer(store, *request, stop));
  } catch (const movenext::timeout_error &) {
    await reply(client, "BYE idle");
  } catch (const movenext::operation_canceled &) {
    await reply(client, "BYE shutting down");
  }
}

[[async]] task<> host(Store &store, std::unique_ptr<Connection> client, cancellation_token stop) {
  try {
    await converse(store, *client, stop);
  } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch): it concerns one client.
  }
}

} // namespace

[[async]] task<> serve(Store &store, Listener &listener, cancellation_token stop) {
  movenext::task_group clients(stop); // Leaving its scope waits for them.
  const cancellation_token token = clients.token();
  while (!token.is_cancellation_requested()) {
    try {
      clients.add(host(store, await listener.accept(token), token));
    } catch (const movenext::operation_canceled &) {
      break;
    } catch (const std::system_error &) {
      await movenext::delay(100ms); // There may be no file descriptor to spare for now.
    }
  }
}
