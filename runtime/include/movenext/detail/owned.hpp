#pragma once

#include <movenext/port/config.hpp>

namespace movenext::detail {

// The only owner of an object from `new`. Every file that includes the runtime would instantiate
// each `std::unique_ptr` that it names, and the tuple inside that.
template <class T> class owned {
public:
  owned() = default;
  explicit owned(T* object) noexcept : object_(object) {}
  owned(owned&& other) noexcept : object_(other.release()) {}
  owned& operator=(owned&& other) noexcept {
    reset(other.release());
    return *this;
  }
  ~owned() { delete object_; }

  explicit operator bool() const noexcept { return object_ != nullptr; }
  T& operator*() const noexcept { return *object_; }
  T* operator->() const noexcept { return object_; }
  T* get() const noexcept { return object_; }

  T* release() noexcept { return swap_in(object_, nullptr); }
  void reset(T* object = nullptr) noexcept { delete swap_in(object_, object); }

private:
  T* object_ = nullptr;
};

} // namespace movenext::detail
