#pragma once

#include <movenext/port/config.hpp>

#include <cstddef>
#include <memory>
#include <new>
#include <utility>

namespace movenext::detail {

// A first-in, first-out queue that allocates only to grow. A failed call leaves it as it was.
template <class T> class ring {
public:
  ring() = default;
  ring(const ring&) = delete;
  ring& operator=(const ring&) = delete;
  ~ring() {
    while (!empty()) drop_front();
    if (slots_) std::allocator<T>().deallocate(slots_, capacity_);
  }

  bool empty() const noexcept { return head_ == tail_; }
  std::size_t size() const noexcept { return tail_ - head_; }
  std::size_t capacity() const noexcept { return capacity_; }
  T& front() noexcept { return *slot(head_); }

  template <class From> void push(From&& value) {
    if (MOVENEXT_UNLIKELY(size() == capacity_)) grow();
    ::new (static_cast<void*>(slot(tail_))) T(std::forward<From>(value));
    ++tail_;
  }

  void drop_front() noexcept { slot(head_++)->~T(); }

  T pop() {
    T first(std::move(front()));
    drop_front();
    return first;
  }

  void swap(ring& other) noexcept {
    std::swap(slots_, other.slots_);
    std::swap(capacity_, other.capacity_);
    std::swap(head_, other.head_);
    std::swap(tail_, other.tail_);
  }

  // Destroys the items, and frees the memory.
  MOVENEXT_COLD void reset() noexcept { ring().swap(*this); }

  // Gives back the room that a burst took. Needs an empty ring.
  void shrink() noexcept {
    if (MOVENEXT_UNLIKELY(capacity_ * sizeof(T) > kept_bytes) && capacity_ > first_capacity)
      reset();
  }

  // Doubles the capacity.
  MOVENEXT_COLD void grow() {
    ring larger;
    larger.capacity_ = capacity_ ? 2 * capacity_ : first_capacity;
    larger.slots_ = std::allocator<T>().allocate(larger.capacity_);
    for (; larger.tail_ != size(); ++larger.tail_)
      ::new (static_cast<void*>(larger.slot(larger.tail_)))
          T(std::move_if_noexcept(*slot(head_ + larger.tail_)));
    swap(larger);
  }

private:
  static constexpr std::size_t kept_bytes = std::size_t{1024} * 1024, first_capacity = 16;

  T* slot(std::size_t position) const noexcept { return slots_ + (position & (capacity_ - 1)); }

  T* slots_ = nullptr;
  std::size_t capacity_ = 0; // A power of two.
  std::size_t head_ = 0, tail_ = 0;
};

} // namespace movenext::detail
