#include "heap.hpp"

#include <cstddef>
#include <cstdlib>
#include <new>

#if defined(_WIN32)
#include <malloc.h>

static void* allocate_aligned(std::size_t size, std::size_t boundary) {
  return _aligned_malloc(size, boundary);
}
static void free_aligned(void* block) { _aligned_free(block); }
#else
static void* allocate_aligned(std::size_t size, std::size_t boundary) {
  void* block = nullptr;
  return posix_memalign(&block, boundary, size) == 0 ? block : nullptr;
}
static void free_aligned(void* block) { std::free(block); }
#endif

void* operator new(std::size_t size, std::align_val_t alignment) {
  namespace heap = testing_support::heap;
  if (heap::failure_countdown >= 0 && heap::failure_countdown-- == 0) throw std::bad_alloc();
  const auto boundary = static_cast<std::size_t>(alignment);
  void* const block = allocate_aligned(size, boundary < sizeof(void*) ? sizeof(void*) : boundary);
  if (!block) throw std::bad_alloc();
  ++heap::allocations;
  ++heap::live_blocks;
  return block;
}
void* operator new(std::size_t size) {
  return operator new(size, std::align_val_t{alignof(std::max_align_t)});
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  try {
    return operator new(size);
  } catch (const std::bad_alloc&) {
    return nullptr;
  }
}
void* operator new[](std::size_t size) { return operator new(size); }

void operator delete(void* block) noexcept {
  if (block) --testing_support::heap::live_blocks;
  free_aligned(block);
}
void operator delete(void* block, std::size_t) noexcept { operator delete(block); }
void operator delete(void* block, std::align_val_t) noexcept { operator delete(block); }
void operator delete(void* block, std::size_t, std::align_val_t) noexcept {
  operator delete(block);
}
void operator delete[](void* block) noexcept { operator delete(block); }
void operator delete[](void* block, std::size_t) noexcept { operator delete(block); }
