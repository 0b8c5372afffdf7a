// The server's logic, which knows nothing of sockets. Requests and replies are single lines:
//
//   SET key text        OK
//   GET key             VALUE text, or NIL
//   EXPIRE key seconds  OK, or NIL
//   PUSH key text       OK
//   POP key seconds     VALUE text, or NIL if nothing was pushed in that time
#pragma once

#include "store.hpp"

#include <chrono>
#include <memory>
#include <optional>
#include <string>

class Connection {
public:
  virtual ~Connection() = default;

  // Gives nothing once the client has left. Both throw std::system_error if the connection fails.
  virtual movenext::task<std::optional<std::string>> read(movenext::cancellation_token token) = 0;
  virtual movenext::task<> write(std::string line, movenext::cancellation_token token) = 0;
};

class Listener {
public:
  virtual ~Listener() = default;
  virtual movenext::task<std::unique_ptr<Connection>>
  accept(movenext::cancellation_token token) = 0;
};

inline constexpr std::chrono::minutes idleLimit{5};
inline constexpr std::chrono::seconds writeLimit{10};

// Serves until `stop` is cancelled. Replies that are under way are then finished, every client is
// told, and the task ends once all have been closed.
movenext::task<> serve(Store &store, Listener &listener, movenext::cancellation_token stop);
