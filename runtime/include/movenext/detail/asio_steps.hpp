// What can be seen of one of Asio's operations from outside. `Asio` describes standalone Asio or
// Boost.Asio.
//
// Asio keeps each step of an operation, such as one read of several, in memory from the handler's
// allocator, from its start until just before its completion is called. So that allocator knows the
// steps that are under way, and their types.
#pragma once

#include <movenext/awaitable.hpp>
#include <movenext/detail/intrusive_list.hpp>
#include <movenext/detail/pooled.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace movenext::detail {

template <class Step> using slot_key = decltype(std::declval<Step&>().cancellation_key_);
template <class Step> using step_error = decltype(std::declval<Step&>().ec_.value());
template <class Step> using byte_count = decltype(std::declval<Step&>().bytes_transferred_);

// One look at a step. While it waits on its I/O object, none of this changes.
struct step_sighting {
  bool operator==(const step_sighting& other) const noexcept {
    return std::tie(number, error, bytes, followers) ==
           std::tie(other.number, other.error, other.bytes, other.followers);
  }

  std::uint64_t number = 0; // Steps count from 1.
  bool uses_slot = false;
  bool is_io = false;      // Otherwise the rest is unknown, as for a channel's.
  bool is_aborted = false; // As it is when its I/O object is closed or destroyed.
  int error = 0;
  std::size_t bytes = 0;
  std::size_t followers = 0; // Behind it on its I/O object, or in the queue of the io_context.
};

class asio_steps {
public:
  asio_steps() = default;
  asio_steps(const asio_steps&) = delete;
  asio_steps& operator=(const asio_steps&) = delete;
  ~asio_steps() {
    while (const step* left = steps_.pop_front()) delete left;
  }

  template <class Asio, class Step> void add(Step* address) {
    const std::lock_guard<std::mutex> hold(lock_);
    steps_.push_back(*new step{{}, {}, address, &look_at<Asio, Step>, ++started_});
    last_was_aborted_ = false;
  }

  void remove(void* address) noexcept {
    const std::lock_guard<std::mutex> hold(lock_);
    step* found = steps_.front();
    while (found && found->address != address) found = steps_.after(*found);
    if (!found) return;
    const step_sighting last = found->look(address, 0);
    if (last.is_io ? last.is_aborted : last.uses_slot) last_was_aborted_ = true;
    found->unlink();
    delete found;
  }

  // Oldest first. Counting followers is only for the one thread that runs the io_context.
  std::vector<step_sighting> look(std::size_t most_followers) {
    const std::lock_guard<std::mutex> hold(lock_);
    std::vector<step_sighting> seen;
    for (const step* next = steps_.front(); next; next = steps_.after(*next)) {
      seen.push_back(next->look(next->address, most_followers));
      seen.back().number = next->number;
    }
    return seen;
  }

  // Whether a step that may have been aborted is on its way to its completion.
  bool is_aborting() noexcept {
    const std::lock_guard<std::mutex> hold(lock_);
    bool is_waiting = false;
    for (const step* next = steps_.front(); next; next = steps_.after(*next)) {
      const step_sighting seen = next->look(next->address, 0);
      if (seen.is_aborted) return true;
      is_waiting = is_waiting || seen.uses_slot;
    }
    return last_was_aborted_ && !is_waiting;
  }

private:
  struct step : list_node, pooled {
    void* address;
    step_sighting (*look)(void* address, std::size_t most_followers) noexcept;
    std::uint64_t number;
  };

  // Behind a strand, another thread may be finishing the step. An abort was made on the strand, so
  // that is read right, and any other value will do.
  template <class Asio, class Step>
  MOVENEXT_NOINLINE MOVENEXT_MAY_RACE static step_sighting
  look_at([[maybe_unused]] void* address, [[maybe_unused]] std::size_t most_followers) noexcept {
    step_sighting seen;
    seen.uses_slot = is_valid<slot_key, Step>;
    if constexpr (is_valid<slot_key, Step> && is_valid<step_error, Step>) {
      Step& of = *static_cast<Step*>(address);
      const auto error = of.ec_;
      seen.is_io = true;
      seen.error = error.value();
      seen.is_aborted = seen.error == Asio::aborted;
      if constexpr (is_valid<byte_count, Step>) seen.bytes = of.bytes_transferred_;
      typename Asio::queued_step* last = &of;
      while (seen.followers < most_followers && (last = Asio::queue_access::next(last)))
        ++seen.followers;
    }
    return seen;
  }

  std::mutex lock_;
  intrusive_list<step> steps_; // Owned.
  std::uint64_t started_ = 0;
  bool last_was_aborted_ = false;
};

template <class Asio, class T> class step_allocator {
public:
  using value_type = T;

  // With null, as from a handler that was moved from, it notes nothing.
  explicit step_allocator(std::shared_ptr<asio_steps> steps) noexcept : steps_(std::move(steps)) {}
  // There is no move, since an allocator must stay equal to its copy.
  step_allocator(const step_allocator&) = default;
  step_allocator& operator=(const step_allocator&) = default;
  template <class Other>
  step_allocator(const step_allocator<Asio, Other>& other) noexcept : steps_(other.steps_) {}

  template <class Other> struct rebind {
    using other = step_allocator<Asio, Other>;
  };

  T* allocate(std::size_t count) {
    auto* const made = static_cast<T*>(frame_pool::allocate(size_of(count), alignment()));
    rollback undo([&] { frame_pool::deallocate(made, size_of(count), alignment()); });
    if (steps_) steps_->add<Asio>(made);
    undo.dismiss();
    return made;
  }
  void deallocate(T* address, std::size_t count) noexcept {
    if (steps_) steps_->remove(address);
    frame_pool::deallocate(address, size_of(count), alignment());
  }

  template <class Other> bool operator==(const step_allocator<Asio, Other>& other) const noexcept {
    return steps_ == other.steps_;
  }
  template <class Other> bool operator!=(const step_allocator<Asio, Other>& other) const noexcept {
    return steps_ != other.steps_;
  }

private:
  template <class, class> friend class step_allocator;

  static std::size_t size_of(std::size_t count) noexcept {
    return (count * sizeof(T) + alignment() - 1) / alignment() * alignment();
  }
  static constexpr std::size_t alignment() noexcept { return std::max(alignof(T), alignof(void*)); }

  std::shared_ptr<asio_steps> steps_;
};

} // namespace movenext::detail
