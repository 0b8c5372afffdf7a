// Frames and operations from `operator new`.
#pragma once

#include <movenext/port/bare/halt.hpp>
#include <movenext/port/bare/queue.hpp>

#include <cstddef>
#include <new>

namespace movenext::detail {

class frame_pool {
public:
  static constexpr bool is_pooled(std::size_t, std::size_t alignment) noexcept {
    return alignment <= __STDCPP_DEFAULT_NEW_ALIGNMENT__;
  }

  static void* allocate(std::size_t size, std::size_t alignment) {
    if (post_to_loop && is_interrupting()) halt("an interrupt cannot use the heap");
    if (nodes_to_spare == 0) {
      queue_node& added = *new queue_node;
      const interrupt_lock masked;
      give_node(added);
      ++nodes_to_spare;
    }
    --nodes_to_spare;
    return is_pooled(size, alignment) ? ::operator new(size) : allocate_aligned(size, alignment);
  }

  static void deallocate(void* frame, std::size_t size, std::size_t alignment) noexcept {
    void* const block = is_pooled(size, alignment) ? frame : static_cast<void**>(frame)[-1];
    post_to_loop&& is_interrupting() ? post_to_loop({&free_block, block}) : free_block(block);
  }
  static void put_back(void* frame, std::size_t size, std::size_t alignment) noexcept {
    deallocate(frame, size, alignment);
  }
  static void recycle(void* frame, std::size_t size) noexcept { deallocate(frame, size, 1); }
  static bool try_recycle(void*, std::size_t) noexcept { return false; }

private:
  static void free_block(void* block) noexcept {
    ++nodes_to_spare;
    ::operator delete(block);
  }

  // The aligned `operator new` needs a function that newlib lacks. The block's own address goes
  // just before the frame.
  static void* allocate_aligned(std::size_t size, std::size_t alignment) {
    char* const block = static_cast<char*>(::operator new(size + alignment));
    void* const frame = block + alignment - reinterpret_cast<std::uintptr_t>(block) % alignment;
    static_cast<void**>(frame)[-1] = block;
    return frame;
  }

  // How many more nodes the queue has been given than there are frames.
  static inline std::size_t nodes_to_spare = 0;
};

} // namespace movenext::detail
