#include "store.hpp"

#include <utility>

using movenext::task;

std::optional<std::string> Store::get(const std::string &key) const {
  const auto found = values_.find(key);
  if (found == values_.end()) return std::nullopt;
  return found->second.text;
}

void Store::set(const std::string &key, std::string value) {
  values_[key] = {std::move(value), ++lastVersion_};
}

bool Store::expire(const std::string &key, std::chrono::seconds lifetime) {
  const auto found = values_.find(key);
  if (found == values_.end()) return false;
  found->second.version = ++lastVersion_;
  eraseLater(key, lastVersion_, lifetime).forget();
  return true;
}

// The store is an async_owner, so this never resumes if the store has gone meanwhile.
[[async]] task<> Store::eraseLater(std::string key, std::uint64_t version,
                                   std::chrono::seconds wait) {
  await movenext::delay(wait);
  const auto found = values_.find(key);
  if (found != values_.end() && found->second.version == version) values_.erase(found);
}

void Store::push(const std::string &key, std::string item) {
  Queue &queue = queues_[key];
  ++queue.itemCount;
  queue.items.try_send(std::move(item));
}

[[async]] task<std::optional<std::string>>
Store::pop(std::string key, std::chrono::seconds patience, movenext::cancellation_token token) {
  Queue &queue = queues_[key];
  ++queue.waiterCount;
  try {
    // A receive that is late or canceled has taken nothing.
    auto item = await movenext::with_timeout(queue.items.receive(token), patience);
    --queue.itemCount;
    return item;
  } catch (const movenext::timeout_error &) {
    return std::nullopt;
  }
  [[finally]] {
    if (--queue.waiterCount == 0 && queue.itemCount == 0) queues_.erase(key);
  }
}
