// Where the threads' lists of free frames come from, and go back to; see frame_pool.hpp.
//
// A slab holds blocks of one size, and a chunk from `operator new` holds slabs. While there are few
// slabs, the lists are kept as they come. With more, each block is sorted back into its slab. A
// slab that has all of its blocks again gives its pages to the system, and the last one its chunk.
#pragma once

#include <movenext/detail/intrusive_list.hpp>
#include <movenext/port/system.hpp>

#include <cstddef>
#include <cstdint>
#include <new>

namespace movenext::detail {

// It is constant-initialised, and has nothing to destroy.
class frame_depot {
public:
  static constexpr std::size_t granule = alignof(void*), largest = 2048;
  static constexpr std::size_t classes = largest / granule + 1;
  static constexpr std::size_t alignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;

  struct block {
    block* next;
    block* next_batch; // In the first block of each list that is kept whole.
  };

  // A list of blocks of `index` granules.
  block* withdraw(std::size_t index) {
    if (block* const list = batches_[index]) return swap_in(batches_[index], list->next_batch);
    if (slab* const partial = partial_[index]) {
      unlist(*partial);
      partial->missing = blocks_in_slab(index);
      return swap_in(partial->blocks, nullptr);
    }
    slab& fresh = take_slab();
    ++slabs_in_use_;
    fresh.block_size = index * granule;
    fresh.blocks = nullptr;
    fresh.missing = blocks_in_slab(index);
    block* list = nullptr;
    for (std::size_t count = fresh.missing; count-- > 0;)
      list = ::new (place{reinterpret_cast<char*>(&fresh + 1) + count * index * granule})
          block{list, nullptr};
    return list;
  }

  void deposit(std::size_t index, block* list) noexcept {
    list->next_batch = swap_in(batches_[index], list);
    if (slabs_in_use_ <= kept_slabs) return;
    // A list that stayed whole could hold on to a slab with each of its blocks.
    for (std::size_t size = 0; size < classes; ++size)
      while (batches_[size]) sort_back(size, swap_in(batches_[size], batches_[size]->next_batch));
    // The spares keep a program whose needs go up and down from faulting pages in all the time.
    for (; spare_count_ > slabs_in_use_ / 4; --spare_count_)
      give_up(*swap_in(spare_, spare_->next));
  }

private:
  static constexpr std::size_t slab_size = std::size_t{16} * 1024, slabs_in_chunk = 64;
  static constexpr std::size_t kept_slabs = 1024;
  static constexpr std::uint64_t all_vacant = ~std::uint64_t{0};

  // At the start of its memory, where a leak checker expects a pointer to point.
  struct chunk : list_node {
    std::uint64_t vacant = all_vacant; // A bit for each slab that has no pages.

    char* first_slab() noexcept {
      auto* const end = reinterpret_cast<char*>(this + 1);
      return end + (0 - reinterpret_cast<std::uintptr_t>(end)) % slab_size;
    }
  };

  // At a multiple of `slab_size`, before its blocks, which so start with a cache line. The gdb
  // scripts know this layout.
  struct alignas(64) slab {
    chunk* home;
    std::size_t block_size;
    block* blocks;       // Those that have been sorted back. With any, it is in a list.
    std::size_t missing; // The number of the others.
    slab* next;
    slab** link; // The pointer to this one.
  };

  static std::size_t blocks_in_slab(std::size_t index) noexcept {
    return (slab_size - sizeof(slab)) / (index * granule);
  }

  static void unlist(slab& listed) noexcept {
    *listed.link = listed.next;
    if (listed.next) listed.next->link = listed.link;
  }

  void sort_back(std::size_t index, block* list) noexcept {
    while (list) {
      block* const first = swap_in(list, list->next);
      auto& home = *reinterpret_cast<slab*>(reinterpret_cast<char*>(first) -
                                            reinterpret_cast<std::uintptr_t>(first) % slab_size);
      first->next = swap_in(home.blocks, first);
      if (!first->next) {
        home.link = &partial_[index];
        home.next = swap_in(partial_[index], &home);
        if (home.next) home.next->link = &home.next;
      }
      if (--home.missing > 0) continue;
      unlist(home);
      home.next = swap_in(spare_, &home);
      ++spare_count_;
      --slabs_in_use_;
    }
  }

  slab& take_slab() {
    if (spare_) {
      --spare_count_;
      return *swap_in(spare_, spare_->next);
    }
    if (chunks_.empty() || !chunks_.front()->vacant)
      chunks_.push_front(*::new (::operator new(sizeof(chunk) + (slabs_in_chunk + 1) * slab_size))
                             chunk);
    chunk& home = *chunks_.front();
    const auto number = std::size_t{lowest_bit(home.vacant)};
    home.vacant &= home.vacant - 1;
    if (!home.vacant) chunks_.push_back(*chunks_.pop_front());
    return *::new (place{home.first_slab() + number * slab_size}) slab{&home, {}, {}, {}, {}, {}};
  }

  void give_up(slab& empty) noexcept {
    chunk& home = *empty.home;
    const auto offset =
        static_cast<std::size_t>(reinterpret_cast<char*>(&empty) - home.first_slab());
    discard_pages(&empty, slab_size);
    home.vacant |= std::uint64_t{1} << offset / slab_size;
    home.unlink();
    if (home.vacant == all_vacant) return ::operator delete(&home);
    chunks_.push_front(home);
  }

  block* batches_[classes] = {};
  slab* partial_[classes] = {};
  slab* spare_ = nullptr; // Empty, but with their pages.
  std::size_t slabs_in_use_ = 0, spare_count_ = 0;
  intrusive_list<chunk> chunks_; // Those with a vacancy come first.
};

} // namespace movenext::detail
