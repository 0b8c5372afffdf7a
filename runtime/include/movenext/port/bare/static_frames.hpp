// Frames and operations without a heap.
//
// Each function has a static array of frames, which is linked only if something starts it. The
// operations behind its waits, such as a `delay`, are tasks, and so may outlive it. They live in
// *rooms*, which all functions share. Each frame brings as many as its function can fill at once;
// the tool counts those. A room is used only for its own size, so memory never fragments.
#pragma once

#include <movenext/port/atomic.hpp>
#include <movenext/port/bare/halt.hpp>
#include <movenext/port/bare/queue.hpp>
#include <movenext/port/bare/spare.hpp>

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace movenext {
namespace gen {

// A machine's `movenext_frames`: how many calls may run at once, and the rooms that each needs.
// A size of zero is for a wait whose type the tool could not know.
template <std::size_t Count, std::size_t... RoomSizes> struct frames {};
// The same where the user has given the count, which is then a limit.
template <std::size_t Count, std::size_t... RoomSizes> struct at_most_frames {};

} // namespace gen

namespace detail {

// The word before each frame and room.
struct block_mark {
  static block_mark& of(void* block) noexcept { return static_cast<block_mark*>(block)[-1]; }

  static constexpr std::size_t taken = 1, for_start = 2, for_direct_call = 4;
  // A room's size, or what a frame was last taken for, plus `taken`. Zero until it is first needed.
  atomic<std::size_t> word;
};

// Ends where its room begins.
struct room_header {
  room_header* next;
  block_mark mark;
};

inline room_header* all_rooms = nullptr;

// A room of no size takes that of the first wait which finds no other.
inline constexpr std::size_t blank_room_size = in_whole_rooms(28 * sizeof(void*));

constexpr std::size_t with_header(std::size_t room_size) noexcept {
  return room_alignment + (room_size ? in_whole_rooms(room_size) : blank_room_size);
}

// Needs interrupts masked. Returns the end of the room.
inline unsigned char* add_room(void* memory, std::size_t size) noexcept {
  auto* const start = static_cast<unsigned char*>(memory);
  all_rooms = ::new (place{start + (room_alignment - sizeof(room_header))})
      room_header{all_rooms, {in_whole_rooms(size)}};
  return start + with_header(size);
}

inline room_header* find_room(std::size_t size, room_header* from = all_rooms) noexcept {
  while (from && from->mark.word.load() != size) from = from->next;
  return from;
}

MOVENEXT_NOINLINE inline void* take_room(const char* purpose, std::size_t size) noexcept {
  size = in_whole_rooms(size);
  const interrupt_lock masked;
  room_header* room = find_room(size);
  if (!room && size <= blank_room_size) room = find_room(0);
  if (!room) {
    add_room(cut_from_spare(with_header(size), purpose), size);
    room = all_rooms;
  }
  room->mark.word.store(size + block_mark::taken);
  return room + 1;
}

// The rooms that come with frames are aligned so only by chance.
inline void* take_aligned_room(std::size_t size, std::size_t alignment) noexcept {
  size = in_whole_rooms(size);
  const auto gap = [alignment](const void* address) {
    return (0 - reinterpret_cast<std::uintptr_t>(address)) & (alignment - 1);
  };
  const interrupt_lock masked;
  room_header* room = find_room(size);
  while (room && gap(room + 1) != 0) room = find_room(size, room->next);
  if (!room) {
    auto* const start = static_cast<unsigned char*>(cut_from_spare(
        with_header(size) + alignment - room_alignment, "a wait with an over-aligned result"));
    add_room(start + gap(start + room_alignment), size);
    room = all_rooms;
  }
  room->mark.word.store(size + block_mark::taken);
  return room + 1;
}

class frame_pool {
public:
  static constexpr bool is_pooled(std::size_t, std::size_t) noexcept { return true; }

  MOVENEXT_INLINE static void* allocate(std::size_t size, std::size_t alignment) noexcept {
    if (post_to_loop && is_interrupting()) halt("an interrupt cannot start a wait");
    return alignment > room_alignment ? take_aligned_room(size, alignment)
                                      : take_room("another wait or source", size);
  }

  // These four free a frame or a room.
  static void recycle(void* block, std::size_t) noexcept {
    atomic<std::size_t>& word = block_mark::of(block).word;
    word.store(word.load() - block_mark::taken);
  }
  static bool try_recycle(void*, std::size_t) noexcept { return false; }
  static void deallocate(void* block, std::size_t size, std::size_t) noexcept {
    recycle(block, size);
  }
  static void put_back(void* block, std::size_t size, std::size_t) noexcept {
    recycle(block, size);
  }
};

// Ends where its frame begins.
struct frame_header {
  queue_node node;
  block_mark mark;
};

// Needs interrupts masked.
inline bool try_take(void* frame, std::size_t purpose) noexcept {
  frame_header& header = static_cast<frame_header*>(frame)[-1];
  const std::size_t seen = header.mark.word.load();
  if (seen & block_mark::taken) return false;
  if (seen == 0) give_node(header.node);
  header.mark.word.store(purpose + block_mark::taken);
  return true;
}

[[noreturn]] MOVENEXT_COLD inline void run_out_of_frames(const char* function) noexcept {
  halt("out of frames for ", function);
}

// Null until there has been a `gen::direct_call`.
inline void* (*lend_room)(const char*, std::size_t) noexcept = nullptr;
// Not zero while such a call has yet to take its frame: one more than the `running_in` of it.
inline std::uintptr_t direct_call_in = 0;

inline std::size_t purpose_of_call() noexcept {
  if (is_interrupting() || direct_call_in != running_in + 1) return block_mark::for_start;
  direct_call_in = 0;
  return block_mark::for_direct_call;
}

template <class Machine, class = void> struct frames_of {
  static_assert(has_heap<Machine>,
                "this function was lowered for a heap: give movenext -DMOVENEXT_NO_HEAP too");
};
template <class Machine> struct frames_of<Machine, std::void_t<typename Machine::movenext_frames>> {
  using type = typename Machine::movenext_frames;
};

// All the static memory of one function. `movenext explain` prints its size.
template <class Machine, std::size_t Size, std::size_t Alignment,
          class Frames = typename frames_of<Machine>::type>
struct static_frames;

template <class Machine, std::size_t Size, std::size_t Alignment,
          template <std::size_t, std::size_t...> class Frames, std::size_t Count,
          std::size_t... RoomSizes>
struct static_frames<Machine, Size, Alignment, Frames<Count, RoomSizes...>> {
  static constexpr bool may_borrow =
      std::is_same_v<Frames<Count>, gen::frames<Count>> && Alignment <= room_alignment;
  static constexpr std::size_t alignment = Alignment < room_alignment ? room_alignment : Alignment;
  static constexpr std::size_t offset =
      (sizeof(frame_header) + alignment - 1) / alignment * alignment;

  struct slot {
    alignas(alignment) unsigned char bytes[offset + in_whole_rooms(Size) +
                                           (with_header(RoomSizes) + ... + 0)];
  };
  static_assert(Count > 0, "[[movenext::frames(N)]] needs a number above zero");
  slot slots[Count];

  void* take() noexcept {
    const interrupt_lock masked;
    const std::size_t purpose = purpose_of_call();
    std::size_t purposes = purpose;
    for (slot& next : slots) {
      unsigned char* const frame = next.bytes + offset;
      const std::size_t before = block_mark::of(frame).word.load();
      purposes |= before;
      if (!try_take(frame, purpose)) continue;
      if constexpr (sizeof...(RoomSizes) > 0)
        if (unsigned char* room = frame + in_whole_rooms(Size); before == 0)
          ((room = add_room(room, RoomSizes)), ...);
      return frame;
    }
    // A start borrows in the place of a direct call that has taken its frame.
    if (may_borrow && purposes & block_mark::for_direct_call)
      return lend_room(Machine::movenext_name(), Size);
    run_out_of_frames(Machine::movenext_name());
  }
};

template <class Machine, std::size_t Size, std::size_t Alignment> void* take_frame() noexcept {
  // A machine of the runtime's own has no static memory, and takes a room.
  if constexpr (std::is_void_v<typename frames_of<Machine>::type>) {
    return frame_pool::allocate(Size, Alignment);
  } else {
    static static_frames<Machine, Size, Alignment> memory;
    return memory.take();
  }
}

} // namespace detail

namespace gen {

// Lives during an awaited call that could not be fused. The callee may be in another file, which
// cannot count its callers. So if its frames are in use, this call of it takes a room instead.
class direct_call {
public:
  direct_call() noexcept : outer_(detail::swap_in(detail::direct_call_in, detail::running_in + 1)) {
    detail::lend_room = &detail::take_room;
  }
  direct_call(const direct_call&) = delete;
  direct_call& operator=(const direct_call&) = delete;
  ~direct_call() { detail::direct_call_in = outer_; }

private:
  std::uintptr_t outer_;
};

} // namespace gen
} // namespace movenext
