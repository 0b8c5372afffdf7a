#pragma once

#include <movenext/port/frames.hpp>

#include <cstddef>
#include <new>

namespace movenext::detail {

// A base that makes `new` and `delete` use the frame pool. The derived class must hold a pointer.
struct pooled {
  static void* operator new(std::size_t size) {
    return frame_pool::allocate(size, __STDCPP_DEFAULT_NEW_ALIGNMENT__);
  }
  static void operator delete(void* object, std::size_t size) noexcept {
    frame_pool::deallocate(object, size, __STDCPP_DEFAULT_NEW_ALIGNMENT__);
  }
  static void* operator new(std::size_t size, std::align_val_t alignment) {
    return frame_pool::allocate(size, static_cast<std::size_t>(alignment));
  }
  static void operator delete(void* object, std::size_t size, std::align_val_t alignment) noexcept {
    frame_pool::deallocate(object, size, static_cast<std::size_t>(alignment));
  }
};

} // namespace movenext::detail
