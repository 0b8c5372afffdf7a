// Memory for frames: a free list per thread and size, refilled in batches from a shared depot.
//
// The frame that was freed last is used next, while it is still in the cache. Frames may be freed
// on another thread than made them, so a thread that has freed a batch more than it allocated gives
// its list to the depot.
//
// Reuse would hide a use after free from AddressSanitizer. In a program that has it, the lists are
// kept empty, so that every frame takes the slow paths, which call `operator new` and `delete`.
// That is decided as the program runs, since only some of its files may have been built so.
#pragma once

#include <movenext/detail/frame_depot.hpp>
#include <movenext/port/config.hpp>
#include <movenext/port/process.hpp>

#include <cstddef>
#include <mutex>
#include <new>

namespace movenext::detail {

class MOVENEXT_SHARED frame_pool {
public:
  MOVENEXT_INLINE static constexpr bool is_pooled(std::size_t size,
                                                  std::size_t alignment) noexcept {
    return size >= sizeof(block) && size <= largest && alignment <= frame_depot::alignment;
  }

  // `size` must be a multiple of `alignment`, which is at least that of a pointer.
  MOVENEXT_INLINE static void* allocate(std::size_t size, std::size_t alignment) {
    if (!is_pooled(size, alignment)) return ::operator new(size, std::align_val_t{alignment});
    free_list& own = cache().lists[size / granule];
    block* first = own.head;
    if (MOVENEXT_UNLIKELY(!first)) first = withdraw(size / granule);
    own.head = first->next;
    ++own.room;
    return first;
  }

  // Frees a frame within the call that allocated it.
  MOVENEXT_INLINE static void put_back(void* frame, std::size_t size,
                                       std::size_t alignment) noexcept {
    if (!is_pooled(size, alignment)) return ::operator delete(frame, std::align_val_t{alignment});
    put_back(frame, size);
  }

  // The same, for a frame that is known to be pooled.
  MOVENEXT_INLINE static void put_back(void* frame, std::size_t size) noexcept {
    free_list& own = cache().lists[size / granule];
    push(own.head, frame);
    --own.room;
#if defined(MOVENEXT_ADDRESS_SANITIZER)
    if (own.room < 0) make_room(size / granule);
#endif
  }

  // Frees a frame at any time, on any thread.
  MOVENEXT_INLINE static void deallocate(void* frame, std::size_t size,
                                         std::size_t alignment) noexcept {
    if (!is_pooled(size, alignment)) return ::operator delete(frame, std::align_val_t{alignment});
    recycle(frame, size);
  }

  // The same, for a frame that is known to be pooled.
  MOVENEXT_INLINE static void recycle(void* frame, std::size_t size) noexcept {
    put_back(frame, size);
    if (MOVENEXT_UNLIKELY(cache().lists[size / granule].room < 0)) make_room(size / granule);
  }

  // The same, unless it would take a call.
  MOVENEXT_INLINE static bool try_recycle(void* frame, std::size_t size) noexcept {
    if (MOVENEXT_UNLIKELY(cache().lists[size / granule].room <= 0)) return false;
    put_back(frame, size);
    return true;
  }

private:
  static constexpr std::size_t granule = frame_depot::granule, largest = frame_depot::largest,
                               classes = frame_depot::classes;
  static constexpr int batch_size = 1024;

  using block = frame_depot::block;
  struct free_list {
    block* head;
    // How many more may be freed. Zero until the thread is enrolled, so that its first free takes
    // the slow path.
    std::ptrdiff_t room;
  };
  struct thread_cache {
    free_list lists[classes];
    bool exited;
  };

  // Gives a thread's blocks to the depot when it exits.
  static void leave() noexcept {
    cache().exited = true;
    for (std::size_t index = 0; index < classes; ++index)
      deposit(index, swap_in(cache().lists[index], free_list{}).head);
  }

  MOVENEXT_INLINE static thread_cache& cache() noexcept {
    MOVENEXT_STATIC_PER_THREAD(thread_cache, instance, {});
    return instance;
  }

  // Needs the lock of the frames.
  static frame_depot& depot() noexcept {
    MOVENEXT_STATIC_PER_PROCESS(frame_depot, instance, {});
    return instance;
  }

  // The first answer stands, since a block must go back to where it came from.
  static bool reuses_frames() noexcept {
    static const bool answer = !has_address_sanitizer();
    return answer;
  }

  static bool keeps_lists() noexcept { return !cache().exited && reuses_frames(); }

  static void enrol() noexcept {
    if (!cache().exited) at_thread_exit<&leave>();
  }

  MOVENEXT_INLINE static void push(block*& head, void* frame) noexcept {
    auto* first = ::new (place{frame}) block;
    first->next = head;
    head = first;
  }

  MOVENEXT_COLD static void deposit(std::size_t index, block* list) noexcept {
    if (!reuses_frames())
      while (list) ::operator delete(swap_in(list, list->next));
    if (!list) return;
    const std::lock_guard<std::mutex> hold(process.locks.frames);
    depot().deposit(index, list);
  }

  template <class = void> MOVENEXT_COLD static void make_room(std::size_t index) noexcept;
  template <class = void> MOVENEXT_COLD static block* withdraw(std::size_t index);
};

template <class> void frame_pool::make_room(std::size_t index) noexcept {
  enrol();
  free_list& own = cache().lists[index];
  if (own.head->next || !keeps_lists()) deposit(index, swap_in(own.head, nullptr));
  own.room = keeps_lists() ? batch_size : 0;
}

template <class> frame_pool::block* frame_pool::withdraw(std::size_t index) {
  enrol();
  block* list = nullptr;
  if (!reuses_frames()) {
    push(list, ::operator new(index * granule));
  } else {
    const std::lock_guard<std::mutex> hold(process.locks.frames);
    list = depot().withdraw(index);
  }
  // Nothing would hand the rest of the list on after the thread's enrolment has ended.
  if (cache().exited) deposit(index, swap_in(list->next, nullptr));
  cache().lists[index].room = keeps_lists() ? batch_size : -1;
  return list;
}

} // namespace movenext::detail
