#pragma once

#include <movenext/detail/ambient.hpp>
#include <movenext/detail/owned.hpp>

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace movenext {
namespace detail {

struct MOVENEXT_SHARED local_values final : ambient {
  // Keys are numbers, not addresses, because a value can outlive its async_local.
  using key_type = std::uint64_t;
  struct entry {
    key_type key;
    std::shared_ptr<const void> value;
  };

  static key_type new_key() noexcept {
    MOVENEXT_STATIC_PER_PROCESS(std::atomic<key_type>, next, {0});
    return next.fetch_add(1, std::memory_order_relaxed);
  }

  static const void* find(key_type key) noexcept {
    if (const auto* current = static_cast<const local_values*>(this_thread.locals))
      for (const entry& known : current->entries)
        if (known.key == key) return known.value.get();
    return nullptr;
  }

  static void release_all() noexcept { install(nullptr); }

  // Puts a changed copy of the current set in force. A null value removes the key.
  template <class T> static void assign(key_type key, std::shared_ptr<T> value) {
    at_thread_exit<&release_all>();
    owned<local_values> changed(new local_values);
    if (const auto* current = static_cast<const local_values*>(this_thread.locals))
      for (const entry& known : current->entries)
        if (known.key != key) changed->entries.push_back(known);
    if (value) changed->entries.push_back({key, std::move(value)});
    install(changed->entries.empty() ? nullptr : changed.release());
  }

  std::vector<entry> entries;
};

} // namespace detail

// A value that follows the flow of control: into callees, across awaits and into `run`. A write in
// an async function never reaches its caller.
template <class T> class async_local {
public:
  async_local() = default;
  // `unset` is what `get` gives where nothing has been set.
  explicit async_local(T unset) : unset_(std::move(unset)) {}
  async_local(const async_local&) = delete;
  async_local& operator=(const async_local&) = delete;

  T get() const {
    const void* value = detail::local_values::find(key_);
    return value ? *static_cast<const T*>(value) : unset_;
  }

  void set(T value) { detail::local_values::assign(key_, std::make_shared<T>(std::move(value))); }
  void reset() { detail::local_values::assign<T>(key_, nullptr); }

private:
  detail::local_values::key_type key_ = detail::local_values::new_key();
  T unset_{};
};

} // namespace movenext
