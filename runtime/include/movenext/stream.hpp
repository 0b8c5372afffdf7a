#pragma once

#include <movenext/ready.hpp>
#include <movenext/task.hpp>

#include <optional>
#include <stdexcept>
#include <type_traits>
#include <utility>

namespace movenext {
namespace detail {

// What stands behind a stream: an async function, or `when_each`.
template <class T> class stream_source {
public:
  stream_source(const stream_source&) = delete;
  stream_source& operator=(const stream_source&) = delete;

  virtual task<std::optional<T>> next() = 0;
  // The stream's last call. The source frees itself.
  virtual task<> close() noexcept = 0;

protected:
  stream_source() = default;
  ~stream_source() = default;
};

} // namespace detail

// A sequence whose items may take time: `while (auto item = await s.next())`.
template <class T> class [[nodiscard]] stream {
  static_assert(std::is_object_v<T>, "a stream's items must be objects");

public:
  using value_type = T;

  // An empty stream, like one that was moved from.
  stream() = default;
  explicit stream(detail::stream_source<T>& source) noexcept : source_(&source) {}
  stream(stream&& other) noexcept
      : source_(std::exchange(other.source_, nullptr)),
        closed_(std::exchange(other.closed_, false)) {}
  stream& operator=(stream&& other) noexcept {
    stream incoming(std::move(other));
    std::swap(source_, incoming.source_);
    std::swap(closed_, incoming.closed_);
    return *this;
  }
  ~stream() { close().forget(); }

  // Runs the producer up to its next item. Gives nothing at the end, and on every later call. Call
  // it only once the previous call's task has finished.
  task<std::optional<T>> next() {
    if (MOVENEXT_LIKELY(source_)) return source_->next();
    if (!closed_) detail::fail<std::logic_error>("the stream is empty: it was moved from");
    return from_result(std::optional<T>());
  }

  // Makes the producer's pending `emit` act as `return;`. The task finishes when the producer has.
  task<> close() noexcept {
    if (!source_) return completed_task();
    closed_ = true;
    return std::exchange(source_, nullptr)->close();
  }
  // An async function awaits this when a local stream goes out of scope.
  task<> dispose_async() noexcept { return close(); }

private:
  detail::stream_source<T>* source_ = nullptr;
  bool closed_ = false;
};

} // namespace movenext
