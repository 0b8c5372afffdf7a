#pragma once

#include <movenext/port/config.hpp>

#include <cstddef>
#include <new>
#include <utility>

namespace movenext::detail {

// A `ring` that has its items inside it, and so never grows. The caller keeps to the capacity.
template <class T, std::size_t Capacity> class fixed_ring {
public:
  fixed_ring() noexcept {} // NOLINT(modernize-use-equals-default): the union would delete it.
  fixed_ring(const fixed_ring&) = delete;
  fixed_ring& operator=(const fixed_ring&) = delete;
  ~fixed_ring() { reset(); }

  bool empty() const noexcept { return size_ == 0; }
  std::size_t size() const noexcept { return size_; }
  static constexpr std::size_t capacity() noexcept { return Capacity; }
  T& front() noexcept { return slots_[head_]; }

  template <class From> void push(From&& value) {
    ::new (place{MOVENEXT_ADDRESS_OF(slots_[wrap(head_ + size_)])}) T(std::forward<From>(value));
    ++size_;
  }

  void drop_front() noexcept {
    front().~T();
    head_ = wrap(head_ + 1);
    --size_;
  }

  void reset() noexcept {
    while (!empty()) drop_front();
  }
  static void grow() noexcept {}
  static void shrink() noexcept {}

private:
  static constexpr std::size_t slot_count = Capacity ? Capacity : 1;

  // A small processor cannot divide.
  static std::size_t wrap(std::size_t position) noexcept {
    return position < slot_count ? position : position - slot_count;
  }

  std::size_t head_ = 0, size_ = 0;
  union {
    T slots_[slot_count];
  };
};

} // namespace movenext::detail
