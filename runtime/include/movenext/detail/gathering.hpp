// `when_all` is the waiter of only one of its tasks at a time. A backtrace that starts in another
// finds it in this list, which is kept only in a program that could ask for one.
#pragma once

#include <movenext/detail/link.hpp>
#include <movenext/port/mutex.hpp>

namespace movenext::detail {

class gathering;

inline namespace process_wide {
MOVENEXT_PER_PROCESS(gathering*, first_gathering, nullptr);
}

class gathering {
public:
  using membership = bool (*)(link& operation, const waiter_word* task) noexcept;

  gathering() noexcept {} // NOLINT(modernize-use-equals-default): most fields are left unset.
  gathering(const gathering&) = delete;
  gathering& operator=(const gathering&) = delete;

  MOVENEXT_INLINE void begin(link& operation, membership holds) noexcept {
    if (MOVENEXT_UNLIKELY(is_wanted())) insert(operation, holds);
  }
  MOVENEXT_INLINE void end() noexcept {
    if (MOVENEXT_UNLIKELY(holds_)) remove();
  }

  // The operation that holds the task, or null.
  static const link* holder_of(const waiter_word* task, const chain_walk&) noexcept {
    for (const gathering* entry = first_gathering; entry; entry = entry->next_)
      if (entry->holds_(*entry->operation_, task)) return entry->operation_;
    return nullptr;
  }

private:
  // Without optimisation a debugger may ask. But the lock would hide races from ThreadSanitizer.
  MOVENEXT_INLINE static bool is_wanted() noexcept {
#if defined(__OPTIMIZE__) || defined(__SANITIZE_THREAD__)
    return chain_walk_is_possible.load(std::memory_order_relaxed);
#else
    return true;
#endif
  }

  MOVENEXT_COLD void insert(link& operation, membership holds) noexcept {
    operation_ = &operation;
    holds_ = holds;
    const std::lock_guard<mutex> hold(chain_walk::lock());
    next_ = first_gathering;
    if (next_) next_->place_ = &next_;
    place_ = &first_gathering;
    first_gathering = this;
  }

  MOVENEXT_COLD void remove() noexcept {
    const std::lock_guard<mutex> hold(chain_walk::lock());
    *place_ = next_;
    if (next_) next_->place_ = place_;
  }

  membership holds_ = nullptr; // Null unless it is in the list.
  link* operation_;
  gathering* next_;
  gathering** place_; // The pointer to this one.
};

} // namespace movenext::detail
