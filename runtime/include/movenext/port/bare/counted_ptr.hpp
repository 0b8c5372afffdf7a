// The part of `std::shared_ptr` that the runtime uses. That one refers to the heap whatever its
// allocator, and its count is not safe from an interrupt.
#pragma once

#include <movenext/detail/pooled.hpp>
#include <movenext/port/atomic.hpp>

#include <utility>

namespace movenext::detail {

template <class T> struct counted final : T, pooled {
  using T::T;

  atomic<unsigned> references{1};
  // So that a program which never makes one has none of its code.
  void (*const destroy)(counted*) noexcept = [](counted* self) noexcept { delete self; };
};

template <class T> class counted_ptr {
public:
  counted_ptr() = default;
  counted_ptr(const counted_ptr& other) noexcept : object_(other.object_) {
    if (object_) references().fetch_add(1);
  }
  counted_ptr(counted_ptr&& other) noexcept : object_(other.release()) {}
  counted_ptr& operator=(counted_ptr other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  MOVENEXT_INLINE ~counted_ptr() {
    if (object_) let_go(object_);
  }

  // Takes over the reference that `release` gave up.
  static counted_ptr adopt(T& object) noexcept {
    counted_ptr made;
    made.object_ = &object;
    return made;
  }
  static counted_ptr share(T& object) noexcept {
    counted_ptr made = adopt(object);
    made.references().fetch_add(1);
    return made;
  }
  T* release() noexcept { return swap_in(object_, nullptr); }

  explicit operator bool() const noexcept { return object_ != nullptr; }
  T& operator*() const noexcept { return *object_; }
  T* operator->() const noexcept { return object_; }

private:
  atomic<unsigned>& references() noexcept { return static_cast<counted<T>*>(object_)->references; }

  MOVENEXT_NOINLINE static void let_go(T* object) noexcept {
    auto* const whole = static_cast<counted<T>*>(object);
    if (whole->references.fetch_sub(1) == 1) whole->destroy(whole);
  }

  T* object_ = nullptr;
};

template <class T, class... From> counted_ptr<T> make_counted(From&&... from) {
  return counted_ptr<T>::adopt(*new counted<T>(std::forward<From>(from)...));
}

} // namespace movenext::detail
