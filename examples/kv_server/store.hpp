#pragma once

#include <movenext/async.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

// Values that may expire, and queues that can be waited on. It belongs to one thread.
class Store : public movenext::async_owner {
public:
  std::optional<std::string> get(const std::string &key) const;
  void set(const std::string &key, std::string value);
  // The value goes after that time, unless it is set or given another time first.
  bool expire(const std::string &key, std::chrono::seconds lifetime);

  void push(const std::string &key, std::string item);
  // Waits for an item, in line with other callers. Gives nothing once its patience has run out.
  movenext::task<std::optional<std::string>> pop(std::string key, std::chrono::seconds patience,
                                                 movenext::cancellation_token token);

  std::size_t keyCount() const { return values_.size() + queues_.size(); }

private:
  struct Value {
    std::string text;
    std::uint64_t version;
  };
  struct Queue {
    movenext::channel<std::string> items{SIZE_MAX};
    std::size_t itemCount = 0, waiterCount = 0;
  };

  movenext::task<> eraseLater(std::string key, std::uint64_t version, std::chrono::seconds wait);

  std::map<std::string, Value> values_;
  std::map<std::string, Queue> queues_;
  std::uint64_t lastVersion_ = 0;
};
