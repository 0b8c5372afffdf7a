// Every fault of a task that has several. The first is also the task's outcome.
#pragma once

#include <movenext/port/error_ptr.hpp>

#include <vector>

namespace movenext::detail {

#if defined(MOVENEXT_NO_HEAP)
// Only the first is kept, so none of these is ever made.
struct fault_list {
  fault_list(int, const error_ptr&) noexcept {}
  static void* operator new(std::size_t) noexcept { return nullptr; }
  static void operator delete(void*) noexcept {}

  static void push_back(const error_ptr&) noexcept {}
  static const error_ptr* begin() noexcept { return nullptr; }
  static const error_ptr* end() noexcept { return nullptr; }
};
#else
using fault_list = std::vector<error_ptr>;
#endif

} // namespace movenext::detail
